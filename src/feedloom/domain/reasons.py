"""Why something is as it is. A reason is stored as a code with values, and worded when shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from feedloom.domain.wording import WORDING


@dataclass(frozen=True, slots=True)
class Reason:
    code: str
    values: Mapping[str, str | int] = field(default_factory=dict)

    def __str__(self) -> str:
        return WORDING[self.code].format_map(self.values)


def because(code: str, /, **values: str | int) -> Reason:
    return Reason(code, values)
