"""JUnit XML, which CI systems show as tests."""

from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from errandbench.analysis.compare import wording as compared
from errandbench.analysis.report import wording
from errandbench.core.presentation import Summary
from errandbench.core.text import counted, estimate, plain, words

_OUTCOMES = {"failed": "failure", "regression": "failure", "error": "error", "inconclusive": "error"}
_LONGEST_MESSAGE = 300
_MOST_FLIPS = 200


def junit_of_run(summary: Summary, durations: Mapping[tuple[str, int], float]) -> str:
    """A test for each episode. An unfinished run gains one in error, so that it can't look green."""
    cases = []
    for result in summary["results"]:
        name = result["task"] + (f" #{result['trial']}" if summary["trials"] > 1 else "")
        seconds = durations[result["task"], result["trial"]]
        cases.append(_case(result["suite"], name, result["status"], wording.faults(result), seconds))
    if summary["unplayed"]:
        unplayed = f"{counted(summary['unplayed'], 'episode')} not yet played"
        cases.append(_case(summary["suite"], "unplayed", "error", [unplayed]))
    headline = f"{words(summary['headline'])} {estimate(summary, summary['headline'])}"
    remarks = [wording.outcome(summary), headline, *wording.cautions(summary)]
    return _document(f"{summary['agent']} on {summary['suite']}", cases, remarks)


def junit_of_comparison(comparison: dict[str, Any]) -> str:
    """One test, the verdict. A single task that flipped may be noise, so none fails on its own."""
    rows = compared.side_table(comparison) + compared.flip_table(comparison, _MOST_FLIPS)
    lines = [compared.verdict(comparison), *compared.findings(comparison)]
    case = _case(comparison["suite"], f"{words(comparison['figure'])} holds up", comparison["verdict"], lines)
    return _document("compare", [case], [*lines, *comparison["cautions"], *map(" | ".join, rows)])


def _case(suite: str, name: str, status: str, lines: list[str], seconds: float = 0) -> Element:
    case = Element("testcase", classname=_text(f"errandbench.{suite}"), name=_text(name), time=f"{seconds:.3f}")
    if status in _OUTCOMES:
        message = _text(lines[0][:_LONGEST_MESSAGE]) if lines else status
        SubElement(case, _OUTCOMES[status], message=message).text = _text("\n".join(lines))
    return case


def _document(name: str, cases: list[Element], remarks: list[str]) -> str:
    counts = {f"{kind}s": str(sum(case.find(kind) is not None for case in cases)) for kind in ("failure", "error")}
    counts["tests"] = str(len(cases))
    counts["time"] = f"{sum(float(case.attrib['time']) for case in cases):.3f}"
    root = Element("testsuites", counts, name="errandbench")
    suite = SubElement(root, "testsuite", counts, name=_text(name), skipped="0")
    suite.extend(cases)
    SubElement(suite, "system-out").text = _text("\n".join(remarks))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _text(text: str) -> str:
    """XML has no way to hold control characters or these two, not even escaped."""
    return plain(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
