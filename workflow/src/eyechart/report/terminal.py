"""The answers, the check and the next steps, as plain text."""

from eyechart.report.words import Row, outcome

MARKS = {True: "ok    ", False: "FAILED", None: "ERROR "}


def as_text(summary: Row) -> str:
    check = summary["check"]
    demands = [
        f"{MARKS[row['passed']]} {row['text']}" for row in check["demands"] if row["passed"] is not None
    ]
    parts = {
        **summary["answers"],
        outcome(check) + ("." if check["passed"] else ":"): [
            *demands,
            *(f"{MARKS[None]} {each}" for each in check["errors"]),
        ],
        "What to do next:": summary["next_steps"],
    }
    return "\n".join("\n  ".join([heading, *sentences]) for heading, sentences in parts.items())
