"""The phrases of a learner's pages."""

from quizgen.model.phrases import Phrase

REVIEW = Phrase("Review", context="menu")
LEARN = Phrase("Learn", context="menu")
PRACTICE = Phrase("Practice")
PROGRESS = Phrase("Progress")

TONIGHT = Phrase("Tonight's review")
DUE = Phrase("Due now")
NEW = Phrase("New")
MINUTES = Phrase("Minutes, about")
START = Phrase("Start the review")
RESUME = Phrase("Carry on from question {number}")
NOTHING_OPEN = Phrase("No topic is open yet.")
NOT_OPEN = Phrase("That topic is not open now. Choose another.")
UNIT_NOT_OPEN = Phrase("That unit is not open now. Choose another.")
NO_HISTORY = Phrase("Your progress will show here after your first answer.")
BY_TOPIC = Phrase("Practise by topic")
BY_UNIT = Phrase("Practise by unit")
ALL_TOPICS = Phrase("All topics")
STARTED = Phrase("Skills started: {started} of {skills}")
COUNT = Phrase("Questions", context="how many")
MODE = Phrase("Answer by")
MODES = {
    "auto": Phrase("Choosing, then typing"),
    "choice": Phrase("Choosing"),
    "typed": Phrase("Typing"),
}

YOUR_ANSWER = Phrase("Your answer")
PICK_ALL = Phrase("Choose every right option.")
FILL_GRID = Phrase("Start at the top left, leave no gaps, and use only as many rows and columns as you need.")
GRID_NUMBERS = Phrase("Type one number in each cell that you use.")
PUT_IN_ORDER = Phrase("Choose what comes in each place. Use each one once.")
MATCH_ONE = Phrase("Choose a match for at least one of them.")
ADVICE_BY_KIND = {"several": PICK_ALL, "grid": GRID_NUMBERS, "ordering": PUT_IN_ORDER, "matching": MATCH_ONE}
PLACE = Phrase("Place {number}")
TICK_MET = Phrase("Tick each criterion that your answer meets.")
SAVE_MARKS = Phrase("Save my marks")
GRID_SIZE = Phrase("The size is wrong: your grid is {given}, and the answer is {right} (rows × columns).")
GRID_KEYS = Phrase("`Space`: next cell. `Enter`: next row. `Enter` again: check.")
CELL = Phrase("Row {row}, column {column}")
HINT_FOR = Phrase("Hint for `({letter})`")
GROW = Phrase("Larger grid")
CHECK = Phrase("Check")
DONT_KNOW = Phrase("I don't know")
SKIP = Phrase("Skip")
SUSPEND = Phrase("Suspend this skill")
SUSPENDED = Phrase("That skill is suspended. You can resume it under Settings.")
UNDO = Phrase("Undo last answer")
FINISH = Phrase("Finish")
NEXT = Phrase("Continue")
SEE_WORKING = Phrase("See its working")
STALE = Phrase("That page was out of date, so nothing more was recorded. This is where you are now.")
KEY_MARK = Phrase("right answer")
SUMMARY = Phrase("How it went")

ALL_LESSONS = Phrase("All lessons")
NO_LESSONS = Phrase("No lesson is open yet.")
NEXT_LESSON = Phrase("Next lesson: {title}")
LESSONS_READ = Phrase("Read: {read} of {lessons}")
READ = Phrase("read", context="lesson")
PRACTISED = Phrase("practised", context="lesson")
MARK_READ = Phrase("Mark as read")
PRACTISE_THIS = Phrase("Practise this")
READ_LESSON = Phrase("Read the lesson")
BACK_TO_QUESTION = Phrase("Back to the question")
SKIP_LESSON = Phrase("Skip the lesson")
SEE_EXAMPLE = Phrase("See an example")
TRY_ONE = Phrase("Try one")
HINT = Phrase("Hint")
NEXT_HINT = Phrase("Another hint")
IN_STEPS = Phrase("Work in steps")
NO_STEPS = Phrase("With these numbers, the question has only one step.")
RETRY_IN_STEPS = Phrase("Try one in steps")
I_GUESSED = Phrase("I guessed")

SETTINGS = Phrase("Settings")
SAVE = Phrase("Save")
SAVED = Phrase("Saved.")
BAD_SETTINGS = Phrase(
    "Not saved. Give minutes above 0 and up to {minutes}, up to {skills} new skills, and a date from today on."
)
UNITS_MEAN = Phrase("Your reviews and progress keep to the ticked units. With none ticked, they cover all.")
RESUME_SKILL = Phrase("Resume")

EARLIER = Phrase("Back")
LATER = Phrase("Step")
PLAY = Phrase("Play")
ALL_WINDOWS = Phrase("All windows at once")

SORRY = Phrase("That did not work")
HOME = Phrase("Go to the first page")
EXPIRED = Phrase("That page has expired, so nothing was recorded. Allow cookies for this site and open it again.")
FAILED = Phrase(
    "The server could not do that. Your earlier answers are safe. Try again; the server's log has the cause."
)
_NO_PAGE = Phrase("There is no such page, or it is no longer kept.")
ERRORS = {
    400: Phrase("That request could not be read. Go back and reload."),
    401: Phrase("Open your sign-in link first."),
    403: Phrase("That page is not open to you."),
    404: _NO_PAGE,
    405: _NO_PAGE,
    413: Phrase("That was too much to send. Go back and shorten it."),
    429: Phrase("Too many tries. Wait a little and try again."),
}
