"""The two layers: T-HMM tags each component, and S-HMM finds where segments begin and end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from deepcrawl.segments.hmm import Hmm

Table = dict[str, dict[str, float]]


class Tag(IntEnum):
    """The states of T-HMM, and the observations of S-HMM (Table 1)."""

    OPERAND = 0
    TEXT_MISC = 1
    ATTRIBUTE_NAME = 2
    OPERATOR = 3


class Position(IntEnum):
    """The states of S-HMM (Table 3), and one more for a segment of a single component."""

    BEGIN = 0
    END = 1
    INSIDE = 2
    OUTSIDE = 3
    ALONE = 4


class Symbol(IntEnum):
    """The observations of T-HMM: Table 2, and from TICK_BOX on what today's forms add."""

    STRING = 0
    COLON_STRING = 1
    TEXTBOX = 2
    TEXTAREA = 3
    FILE_INPUT = 4
    CHECKBOX_GROUP = 5
    RADIO_GROUP = 6
    SELECTION_LIST = 7
    BETWEEN = 8
    PARENTHESISED = 9
    LOWER_LIMIT = 10
    UPPER_LIMIT = 11
    TICK_BOX = 12
    MARKED_STRING = 13
    HEADING = 14
    ASIDE = 15  # a link, a sentence or an example
    QUANTITY = 16  # a field for a number, a date or a part of one
    MATCHING_CHOICE = 17  # most of its options say how or where to match
    HALF_MATCHING_CHOICE = 18


@dataclass(frozen=True, slots=True, eq=False)
class TwoLayerHmm:
    t_hmm: Hmm
    s_hmm: Hmm

    def tag(self, symbols: Sequence[Symbol], known: Sequence[Tag | None] = ()) -> list[Tag]:
        return [Tag(state) for state in self.t_hmm.viterbi(symbols, known)]

    def cut(self, tags: Sequence[Tag], known: Sequence[Position | None] = ()) -> list[Position]:
        return [Position(state) for state in self.s_hmm.viterbi(tags, known)]

    def to_json(self) -> dict[str, dict[str, Table]]:
        """Probabilities under the names of their states and symbols."""
        return {
            "t_hmm": _tables(self.t_hmm, Tag, Symbol),
            "s_hmm": _tables(self.s_hmm, Position, Tag),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Mapping[str, Table]]) -> TwoLayerHmm:
        return cls(_hmm(data["t_hmm"], Tag, Symbol), _hmm(data["s_hmm"], Position, Tag))


def _names(members: type[IntEnum]) -> list[str]:
    return [member.name.lower() for member in members]


def _tables(model: Hmm, states: type[IntEnum], symbols: type[IntEnum]) -> dict[str, Table]:
    def table(logs: np.ndarray, rows: list[str], columns: list[str]) -> Table:
        return {
            row: {column: float(f"{p:.4g}") for column, p in zip(columns, values, strict=True)}
            for row, values in zip(rows, np.exp(logs), strict=True)
        }

    return {
        "prior": table(model.prior[None], ["start"], _names(states)),
        "transition": table(model.transition, _names(states), _names(states)),
        "emission": table(model.emission, _names(states), _names(symbols)),
    }


def _hmm(data: Mapping[str, Table], states: type[IntEnum], symbols: type[IntEnum]) -> Hmm:
    def logs(table: Table, rows: list[str], columns: list[str]) -> np.ndarray:
        values = np.array([[table[row][column] for column in columns] for row in rows], float)
        if not ((values > 0) & (values <= 1)).all():
            raise ValueError("a probability is not above 0 and at most 1")
        return np.asarray(np.log(values))

    return Hmm(
        logs(data["prior"], ["start"], _names(states))[0],
        logs(data["transition"], _names(states), _names(states)),
        logs(data["emission"], _names(states), _names(symbols)),
    )
