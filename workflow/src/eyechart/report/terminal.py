"""The outcome, the answers, the demands and the next steps, as plain text."""

from eyechart.report.words import Row, outcome

MARKS = {True: "ok    ", False: "FAILED"}


def as_text(summary: Row) -> str:
    check = summary["check"]
    demands = [
        f"{MARKS[row['passed']]} {row['text']}" for row in check["demands"] if row["passed"] is not None
    ]
    causes = f": {'; '.join(check['errors'])}." if check["errors"] else "."
    parts = {
        outcome(check) + causes: check["coverage"],
        **summary["answers"],
        **({"The demands of the check:": demands} if demands else {}),
        "What to do next:": summary["next_steps"],
    }
    return "\n".join("\n  ".join([heading, *sentences]) for heading, sentences in parts.items())
