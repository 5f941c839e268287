"""The pages that describe a result. `Description` reads all rows, so a worker makes it."""

import numpy as np
from rich.text import Text

from wine_tui.analysis import describe
from wine_tui.arrays import Array
from wine_tui.files.source import Progress
from wine_tui.model.result import Result
from wine_tui.ui.look import Look
from wine_tui.ui.tables import fields
from wine_tui.ui.tables.fields import WIDEST_TEXT, Field, TableData, listed
from wine_tui.wording import amount, counted, fixed, visible

TEXT_COLUMNS = 3
MOST_VALUES = 2000


class Description:
    def __init__(self, result: Result, look: Look, progress: Progress) -> None:
        self._result, self._look, self._features = result, look, result.features
        self._profiles = result.profiles
        progress("Describing")
        self._phrases = result.phrases
        progress("Describing")
        self._agreement = result.agreement
        self._commonest: dict[str, tuple[list[str], Array, Array]] = {}
        self._name_column: int | None = None
        table = self._features.table
        texts = [at for at, column in enumerate(table.columns) if column.reason in ("text", "code")]
        for place in texts[: 2 * TEXT_COLUMNS]:
            progress("Describing")
            self._study_text(place)

    def _study_text(self, place: int) -> None:
        """A column of few values describes clusters; one of many names their rows."""
        table, result = self._features.table, self._result
        if table.text is None or not table.has_text(place):
            return
        some = table.text.cells(
            place, np.arange(0, len(table.numbers), len(table.numbers) // 4000 or 1)
        )
        if len(set(some)) > max(len(some) / 2, 3):
            self._name_column = place if self._name_column is None else self._name_column
        elif len(self._commonest) < TEXT_COLUMNS:
            codes, values = self._features.categories(place)
            if 0 < len(values) <= MOST_VALUES:
                found = describe.commonest(result.labels, result.k, codes, len(values))
                self._commonest[table.columns[place].name] = values, *found

    def _badge(self, cluster: int) -> Text:
        return self._look.badge(int(self._result.step.ids[cluster]), cluster)

    def _numbers(self, heading: str = "No") -> Field:
        return fields.badges(heading, self._result.step.ids, self._look, lambda places: places)

    def clusters(self) -> TableData:
        result, profiles = self._result, self._profiles
        several = result.k > 1
        return TableData.of(
            result.k,
            [
                self._numbers(),
                listed("Rows", [f"{size:,}" for size in result.sizes]),
                listed("Share", [f"{size / len(result.labels):.1%}" for size in result.sizes]),
                listed(
                    "Spread",
                    [
                        f"{value:.2f}" if 0.1 < value < 100 else amount(value, 3)
                        for value in profiles.spreads
                    ],
                ),
                listed("Silh.", [fixed(value, 2) * several for value in profiles.silhouettes]),
                listed(
                    "Near",
                    [self._badge(int(each)) if several else "" for each in profiles.neighbours],
                ),
                listed("What sets it apart", [visible(each) for each in self._phrases], left=True),
            ],
        )

    def details(self, cluster: int, lines: int) -> tuple[Text, Text]:
        """A title, and at most `lines` lines on one cluster."""
        result, profiles, table = self._result, self._profiles, self._features.table
        size = int(result.sizes[cluster])
        title = Text.assemble(self._badge(cluster), f" · {visible(self._phrases[cluster])}")
        if not size:
            return title, Text("No rows.")
        after = [
            (visible(name), ", ".join(
                f"{visible(values[code])} {count / size:.0%}"
                for code, count in zip(codes[cluster], counts[cluster], strict=True) if count
            ))
            for name, (values, codes, counts) in self._commonest.items()
        ]  # fmt: skip
        after.append(("Most typical", self._row_name(int(profiles.typical[cluster]))))
        after.append(("Most unusual", self._row_name(int(profiles.unusual[cluster]))))
        before = []
        for place in describe.telling_columns(result.z_scores[cluster], max(lines - len(after), 1)):
            column = table.columns[self._features.columns[place]]
            overall = np.average(profiles.means[:, place], weights=result.sizes)
            figures = profiles.means[cluster, place], profiles.deviations[cluster, place], overall
            mean, deviation, whole = (
                fixed(x, table.decimals(self._features.columns[place])) for x in figures
            )
            before.append((visible(column.name), f"{f'{mean} ± {deviation}':<20} all rows {whole}"))
        body = Text(no_wrap=True, overflow="ellipsis")
        width = min(max(len(name) for name, _ in before + after), WIDEST_TEXT)
        for name, value in before + after:
            label = Text(name, "bold")
            label.truncate(width, overflow="ellipsis", pad=True)
            body.append(label).append(f"  {value}\n")
        body.rstrip()
        return title, body

    def _row_name(self, point: int) -> str:
        row, text = self._features.table_rows(np.array([point])), self._features.table.text
        if text is None or self._name_column is None:
            return f"row {row[0] + 1}"
        return f"row {row[0] + 1} · {visible(text.cells(self._name_column, row)[0][:200])}"

    def heat_map(self) -> TableData:
        z_scores, names = self._result.z_scores, self._features.names

        def cell(z_score: float) -> Text:
            arrow = " ▲▼"[0 if abs(z_score) < describe.NOTABLE else 1 + int(z_score < 0)]
            figure = f"{z_score:+z.1f}" if abs(z_score) < 9.95 else f"{z_score:+.0f}"
            return Text.assemble((f"{arrow}{figure:>5}", self._look.heat(z_score)))

        def field(column: int) -> Field:
            if column == 0:
                width = min(max(map(len, names)), WIDEST_TEXT)
                return Field(
                    "Column", width, lambda at: [visible(names[each]) for each in at], True
                )
            values = z_scores[column - 1]
            return Field(
                self._badge(column - 1), 6, lambda at: [cell(value) for value in values[at]]
            )

        return TableData(len(names), self._result.k + 1, field)

    def labels(self) -> tuple[str, TableData]:
        """A sentence, and clusters against labels."""
        agreement = self._agreement
        if agreement is None:
            return "No label column. Choose one with c, or start with --label.", fields.EMPTY

        def field(column: int) -> Field:
            if column == 0:
                return self._numbers("Cluster")
            counts = agreement.counts[:, column - 1]
            cells = [
                Text(f"{n:,}") if n else Text.assemble(("·", self._look.faint)) for n in counts
            ]
            return listed(visible(agreement.names[column - 1]), cells)

        sentence = (
            f"Adjusted Rand index {agreement.adjusted_rand:.3f} over "
            f"{counted(agreement.rows, 'labelled row')} (1 perfect, 0 chance)"
        )
        return sentence, TableData(self._result.k, len(agreement.names) + 1, field)
