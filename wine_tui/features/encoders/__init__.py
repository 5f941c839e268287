"""One encoder for each kind of column. `AnyEncoder` and `encoder_for` register them."""

from wine_tui.features.encoders.answers import Answers
from wine_tui.features.encoders.base import Encoder
from wine_tui.features.encoders.categories import OneHot
from wine_tui.features.encoders.evened import EvenedNumbers
from wine_tui.features.encoders.place import Globe
from wine_tui.features.encoders.scaled import ScaledNumbers
from wine_tui.features.encoders.vector import Vector
from wine_tui.features.selection import Scale, Treatment

AnyEncoder = ScaledNumbers | EvenedNumbers | OneHot | Answers | Globe | Vector


def encoder_for(treatment: Treatment, scale: Scale) -> type[AnyEncoder]:
    """The kind of encoder that takes a column with this treatment."""
    special: dict[Treatment, type[AnyEncoder]] = {
        Treatment.CATEGORY: OneHot,
        Treatment.TICK: OneHot,
        Treatment.ANSWERS: Answers,
        Treatment.PLACE: Globe,
        Treatment.VECTOR: Vector,
    }
    return special.get(treatment, EvenedNumbers if scale is Scale.AUTO else ScaledNumbers)


__all__ = ["AnyEncoder", "Encoder", "encoder_for"]
