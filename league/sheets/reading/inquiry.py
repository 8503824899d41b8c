"""What a file leaves unclear is asked, never guessed. The file is then read again."""

import re
from collections.abc import Mapping
from typing import NamedTuple

SKIP = "skip"
LEAVE_OUT = {SKIP: "Leave it out"}
# Answering this key with SKIP leaves out every row that would otherwise need an answer.
ALL_UNCLEAR = "unclear"
KEYS = re.compile(
    "(bad-|blank-)?dates|encoding|errors|everyone-played|game|recorded|redated|sheet|undated"
    "|(column|mark|name|play|row)-.*"
)


class Question(NamedTuple):
    key: str
    text: str
    options: Mapping[str, str]
    # The one given or else the usual one. With neither, nothing can be imported.
    answer: str | None


class Inquiry:
    def __init__(self, answers: Mapping[str, str] | None = None) -> None:
        self.answers = answers or {}
        self.questions: dict[str, Question] = {}
        self.remarks: list[str] = []

    @property
    def unanswered(self) -> list[Question]:
        return [question for question in self.questions.values() if question.answer is None]

    @property
    def misanswered(self) -> Question | None:
        """One that was given something other than its options."""
        for question in self.questions.values():
            given = self.answers.get(question.key, "").strip().casefold()
            if given and given != (question.answer or "").casefold():
                return question
        return None

    def ask(
        self, key: str, text: str, options: Mapping[str, str], usually: str | None = None
    ) -> str | None:
        if key not in self.questions:
            assert KEYS.fullmatch(key)
            given = self.answers.get(key, "").strip().casefold()
            answer = next((option for option in options if option.casefold() == given), usually)
            if answer is None and SKIP in options and self.answers.get(ALL_UNCLEAR) == SKIP:
                return SKIP
            self.questions[key] = Question(key, text, options, answer)
        return self.questions[key].answer

    def ask_about_row(
        self, where: str, problem: str, options: Mapping[str, str] | None = None
    ) -> str | None:
        """None if the row is to be left out, or is still unclear."""
        key = where.casefold().replace(" ", "-")
        answer = self.ask(key, f"{where}: {problem}", {**(options or {}), **LEAVE_OUT})
        if answer == SKIP:
            self.leave_out(where, problem)
            return None
        return answer

    def leave_out(self, where: str, why: str) -> None:
        self.remarks.append(f"{where} is left out: {why}")
