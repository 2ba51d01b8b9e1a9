"""The phrases of a mock exam's pages."""

from quizgen.model.phrases import Phrase

MENU = Phrase("Mock exam")
SIT = Phrase("Sit a mock exam")
CARRY_ON = Phrase("Carry on with the mock exam")
ABOUT = Phrase(
    "A timed paper like the real exam. You can move between questions and change answers. "
    "Nothing is marked until you hand it in, and the clock runs on if you leave."
)
MINUTES = Phrase("Minutes", context="of an exam")
USUAL_MINUTES = Phrase("Leave the minutes empty for `{pace}` a question.")
START = Phrase("Start the clock")
BAD_TERMS = Phrase("Give from 1 to {most} questions, and minutes above 0 and up to {minutes}.")
TOO_FEW = Phrase("What is open to you has too few different questions for that. Ask for fewer.")
PAST = Phrase("Marked papers")

QUESTIONS = Phrase("Questions", context="of an exam")
QUESTION = Phrase("Question {number}")
NEXT = Phrase("Next")
BACK = Phrase("Previous")
FLAG = Phrase("Flag")
UNFLAG = Phrase("Remove the flag")
CLEAR = Phrase("Clear the answer")
LOOK_OVER = Phrase("Look over and hand in")
SAVED = Phrase("Saved.")
NOT_SAVED = Phrase("Not saved yet.")
WHEN_LOADED = Phrase("Each button saves your answer. The time is as it was when this page was opened.")
LAST_MINUTE = Phrase("Less than a minute is left.")

HAND_IN = Phrase("Hand in")
HAND_IN_ANYWAY = Phrase("Hand in anyway")
RETURN = Phrase("Back to the questions")
ABANDON = Phrase("Abandon this mock")
REALLY_ABANDON = Phrase("If you abandon this mock, its answers are dropped and it is never marked.")

LATE = Phrase("The mock was already over, so that last page was not saved.")
LESSON = Phrase("Read the lesson")
ANOTHER = Phrase("Another mock")
