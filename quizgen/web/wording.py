"""The words that only the browser needs."""

from quizgen.model.phrases import Phrase

LANGUAGE_NAMES = {"en": "English", "ar": "العربية"}
REVIEW = Phrase(en="Review", ar="المراجعة")
PRACTICE = Phrase(en="Practice", ar="التدريب")
PROGRESS = Phrase(en="Progress", ar="التقدّم")

TONIGHT = Phrase(en="Tonight's review", ar="مراجعة الليلة")
DUE = Phrase(en="Due now", ar="المستحق الآن")
NEW = Phrase(en="New", ar="الجديد")
MINUTES = Phrase(en="Minutes, about", ar="الدقائق تقريباً")
START = Phrase(en="Start the review", ar="ابدأ المراجعة")
RESUME = Phrase(en="Carry on from question {number}", ar="تابع من السؤال {number}")
NOTHING_OPEN = Phrase(en="No topic is open yet.", ar="لم يُفتح أي موضوع بعد.")
NOT_OPEN = Phrase(en="That topic is not open now. Choose another.", ar="هذا الموضوع غير مفتوح الآن. اختر غيره.")
NO_HISTORY = Phrase(en="Your progress will show here after your first answer.", ar="سيظهر تقدّمك هنا بعد إجابتك الأولى.")
BY_TOPIC = Phrase(en="Practise by topic", ar="تدرّب حسب الموضوع")
ALL_TOPICS = Phrase(en="All topics", ar="كل الموضوعات")
STARTED = Phrase(en="Skills started: {started} of {skills}", ar="المهارات التي بدأتها: {started} من {skills}")
COUNT = Phrase(en="Questions", ar="عدد الأسئلة")
MODE = Phrase(en="Answer by", ar="طريقة الإجابة")
MODES = {
    "auto": Phrase(en="Choosing, then typing", ar="الاختيار ثم الكتابة"),
    "choice": Phrase(en="Choosing", ar="الاختيار"),
    "typed": Phrase(en="Typing", ar="الكتابة"),
}

YOUR_ANSWER = Phrase(en="Your answer", ar="إجابتك")
PICK_ALL = Phrase(en="Choose every right option.", ar="اختر كل خيار صحيح.")
FILL_GRID = Phrase(
    en="Start at the top left, leave no gaps, and use only as many rows and columns as you need.",
    ar="ابدأ من أعلى اليسار دون ترك فراغات، واستخدم ما تحتاج إليه فقط من الصفوف والأعمدة.",
)
GRID_NUMBERS = Phrase(en="Type one number in each cell that you use.", ar="اكتب عدداً واحداً في كل خلية تستخدمها.")
GRID_SIZE = Phrase(
    en="The size is wrong: your grid is {given}, and the answer is {right} (rows × columns).",
    ar="الحجم خاطئ: شبكتك {given}، والإجابة {right} (الصفوف ثم الأعمدة).",
)
GRID_KEYS = Phrase(
    en="`Space`: next cell. `Enter`: next row. `Enter` again: check.",
    ar="`Space` للخلية التالية، و`Enter` للصف التالي، و`Enter` مرة أخرى للتحقق.",
)
CELL = Phrase(en="Row {row}, column {column}", ar="الصف {row}، العمود {column}")
HINT_FOR = Phrase(en="Hint for `({letter})`", ar="تلميح للجزء `({letter})`")
GROW = Phrase(en="Larger grid", ar="شبكة أكبر")
CHECK = Phrase(en="Check", ar="تحقّق")
DONT_KNOW = Phrase(en="I don't know", ar="لا أعرف")
SKIP = Phrase(en="Skip", ar="تخطَّ")
SUSPEND = Phrase(en="Suspend this skill", ar="علّق هذه المهارة")
SUSPENDED = Phrase(
    en="That skill is suspended. You can resume it under Settings.",
    ar="عُلّقت تلك المهارة. يمكنك استئنافها من الإعدادات.",
)
UNDO = Phrase(en="Undo last answer", ar="تراجع عن آخر إجابة")
FINISH = Phrase(en="Finish", ar="إنهاء")
NEXT = Phrase(en="Continue", ar="متابعة")
SEE_WORKING = Phrase(en="See its working", ar="اعرض خطوات حله")
STALE = Phrase(
    en="That page was out of date, so nothing more was recorded. This is where you are now.",
    ar="كانت تلك الصفحة قديمة، فلم يُسجَّل شيء جديد. هذا موضعك الآن.",
)
KEY_MARK = Phrase(en="right answer", ar="الإجابة الصحيحة")
SUMMARY = Phrase(en="How it went", ar="ملخص الجلسة")

SETTINGS = Phrase(en="Settings", ar="الإعدادات")
SAVE = Phrase(en="Save", ar="احفظ")
SAVED = Phrase(en="Saved.", ar="تم الحفظ.")
BAD_SETTINGS = Phrase(
    en="Not saved. Give minutes above 0 and up to {minutes}, up to {skills} new skills, and a date from today on.",
    ar="لم يُحفظ شيء. اختر دقائق أكثر من `0` وحتى {minutes}، ومهارات جديدة حتى {skills}، وموعداً من اليوم فصاعداً.",
)
RESUME_SKILL = Phrase(en="Resume", ar="استأنف")

EARLIER = Phrase(en="Back", ar="السابق")
LATER = Phrase(en="Step", ar="التالي")
PLAY = Phrase(en="Play", ar="تشغيل")
ALL_WINDOWS = Phrase(en="All windows at once", ar="كل النوافذ معاً")

SORRY = Phrase(en="That did not work", ar="تعذّر تنفيذ الطلب")
HOME = Phrase(en="Go to the first page", ar="اذهب إلى الصفحة الأولى")
EXPIRED = Phrase(
    en="That page has expired, so nothing was recorded. Allow cookies for this site and open it again.",
    ar="انتهت صلاحية تلك الصفحة فلم يُسجَّل شيء. اسمح بملفات تعريف الارتباط لهذا الموقع وافتحه من جديد.",
)
FAILED = Phrase(
    en="The server could not do that. Your earlier answers are safe. Try again; the server's log has the cause.",
    ar="تعذّر على الخادم تنفيذ ذلك. إجاباتك السابقة محفوظة. حاول مرة أخرى، والسبب مذكور في سجل الخادم.",
)
_NO_PAGE = Phrase(en="There is no such page, or it is no longer kept.", ar="هذه الصفحة غير موجودة، أو لم تعد محفوظة.")
ERRORS = {
    400: Phrase(en="That request could not be read. Go back and reload.", ar="تعذّرت قراءة الطلب. ارجع وأعد التحميل."),
    401: Phrase(en="Open your sign-in link first.", ar="افتح رابط الدخول الخاص بك أولاً."),
    403: Phrase(en="That page is not open to you.", ar="هذه الصفحة غير متاحة لك."),
    404: _NO_PAGE,
    405: _NO_PAGE,
    413: Phrase(en="That was too much to send. Go back and shorten it.", ar="ما أرسلته كبير جداً. ارجع واختصره."),
    429: Phrase(en="Too many tries. Wait a little and try again.", ar="محاولات كثيرة. انتظر قليلاً ثم حاول مجدداً."),
}
