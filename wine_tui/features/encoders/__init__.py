"""One encoder for each kind of column. `AnyEncoder` and `encoder_for` register them."""

from wine_tui.features.encoders.base import Encoder
from wine_tui.features.encoders.categories import OneHot
from wine_tui.features.encoders.place import Globe
from wine_tui.features.encoders.scaled import ScaledNumbers
from wine_tui.features.encoders.tamed import TamedNumbers
from wine_tui.features.encoders.vector import Vector
from wine_tui.features.selection import Scale, Treatment

AnyEncoder = ScaledNumbers | TamedNumbers | OneHot | Globe | Vector


def encoder_for(treatment: Treatment, scale: Scale) -> type[AnyEncoder]:
    special: dict[Treatment, type[AnyEncoder]] = {
        Treatment.CATEGORY: OneHot,
        Treatment.PLACE: Globe,
        Treatment.VECTOR: Vector,
    }
    return special.get(treatment, TamedNumbers if scale is Scale.AUTO else ScaledNumbers)


__all__ = ["AnyEncoder", "Encoder", "encoder_for"]
