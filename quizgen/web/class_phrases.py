"""The phrases of signing in, and of the instructor's pages."""

from quizgen.model.phrases import Phrase

SIGN_IN = Phrase("Sign in")
SIGN_IN_HOW = Phrase("Open the link that your instructor gave you, or paste it here, or type the code on your slip.")
LINK_OR_CODE = Phrase("Link or code")
BAD_LINK = Phrase("That link is mistyped or no longer works. Check it, or ask your instructor for a new one.")
CUT_LINK = Phrase(
    "If your link led here, your mail program cut off its end. Copy the link's text from the message and paste it."
)
SIGN_OUT = Phrase("Sign out")
MY_HISTORY = Phrase("Download my history")

CLASS = Phrase("Class")
STUDENTS = Phrase("Students")
ACTIVE = Phrase("Practised in the last 7 days")
NEVER_PRACTISED = Phrase("Have not practised yet")
CSV = Phrase("Download as CSV")
OPEN_TOPIC = Phrase("Open topics")
STARTED = Phrase("Started by")
TOPICS_MEAN = Phrase(
    "Students practise only the ticked topics. Mastery is the mean over those who have started the topic."
)
SAVE_TOPICS = Phrase("Save open topics")
OPEN_UNITS = Phrase("Open units")
UNITS_MEAN = Phrase("Students practise what is in both a ticked unit and a ticked topic.")
SAVE_UNITS = Phrase("Save open units")
SAVED = Phrase("Saved.")
KINDS_MEAN = Phrase("A kind of question counts as 0 until the student gets it right without help.")
STUCK = Phrase("Where students are stuck")
STUCK_MEANS = Phrase("They keep missing these skills. What builds on them waits, so a word from you may help.")
STUCK_FLAG = Phrase("stuck on {count} skill", "stuck on {count} skills")
RIGHT_OF = Phrase("{right} of {count} right", "{right} of {count} right")
CLASS_MISTAKES = Phrase("Mistakes the class holds")
HELD_BY = Phrase("Students: {count}")
WHO = Phrase("Who is practising")
COLUMNS = {
    "name": Phrase("Name"),
    "last": Phrase("Last practice"),
    "week": Phrase("In 7 days"),
    "mastery": Phrase("Mastery"),
}
WHO_MEANS = Phrase("Choose a heading to sort. The count is of answers, without exams. Mastery covers the open topics.")
NOT_YET = Phrase("not yet")
REVOKED = Phrase("link revoked")

NO_ANSWERS = Phrase("No answers yet.")
SKILLS_STARTED = Phrase("Skills started")
MISTAKES = Phrase("Mistakes held")
THEY_GAVE = Phrase("Their answer: {answer}")
LINK = Phrase("Sign-in link")
LINK_WORKS = Phrase("Their link works. Replacing or revoking it signs them out everywhere, and keeps their history.")
LINK_REVOKED = Phrase("Their link is revoked, so they cannot sign in.")
NEW_LINK = Phrase("Copy this link before you leave the page.")
RENEW = Phrase("Make a new link")
REVOKE = Phrase("Revoke the link")
REVOKE_MEANS = Phrase("This signs them out everywhere, and they will need a new link. Their history is kept.")
KEEP_LINK = Phrase("Keep the link")
DELETE = Phrase("Delete this student's data")
DELETE_MEANS = Phrase("This erases their name, link and every answer, exams included. It cannot be undone.")
CONFIRM = Phrase("Yes, erase them for good")
CANCEL = Phrase("Keep the student")
DELETED = Phrase("The student's data is erased.")
