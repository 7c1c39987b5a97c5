from dataclasses import dataclass

_SCALES = {"µs": 1e6, "ms": 1e3, "s": 1, "MB": 1e-6, "tokens": 1}


@dataclass
class Figure:
    """A measurement and its baseline, in seconds, bytes or tokens."""

    what: str
    measured: float
    baseline: float
    unit: str
    bar: float

    @property
    def met(self):
        return self.measured / self.baseline <= self.bar

    def __str__(self):
        measured, baseline = (
            f"{float(f'{value * _SCALES[self.unit]:.3g}'):g}" for value in (self.measured, self.baseline)
        )
        ratio = f"{self.measured / self.baseline:.2f}× | {self.bar:g}× | {'met' if self.met else '**missed**'}"
        return f"| {self.what} | {measured} {self.unit} | {baseline} {self.unit} | {ratio} |"
