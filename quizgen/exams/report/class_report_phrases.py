"""The words of the class report. A count follows a colon wherever a noun would have to agree with it."""

from quizgen.exams.report.analysis import FEWEST_STUDENTS
from quizgen.model.content import Span, Spans
from quizgen.model.phrases import Phrase

TITLE = Phrase(en="Class report", ar="تقرير الصف")
NO_STUDENTS = Phrase(
    en="No copy is graded yet. Add scans or responses with `quizgen grade`, and settle those that are pending.",
    ar="لم تُصحَّح أي نسخة بعد. أضف الأوراق الممسوحة أو الإجابات بالأمر `quizgen grade`، واحسم النسخ المعلّقة.",
)
GRADED = Phrase(en="Students graded", ar="الطلاب المصحَّحون")
STUDENTS = Phrase(en="Students", ar="الطلاب")
MEAN = Phrase(en="Mean score", ar="متوسط الدرجات")
MEDIAN = Phrase(en="Median", ar="الوسيط")
RELIABILITY = Phrase(en="Reliability", ar="الثبات")
LEFT_OUT = Phrase(en="Left out of every figure", ar="مستبعد من كل الأرقام")
PENDING = Phrase(en="Pending copies: {count}", ar="النسخ المعلّقة: {count}")
MISSING = Phrase(en="Missing copies: {count}", ar="النسخ الغائبة: {count}")
VOIDED = Phrase(en="Voided: `{count}`", ar="الأسئلة الملغاة: `{count}`")
VOIDED_ANSWERS = Phrase(en="Answers voided on single copies: {count}", ar="إجابات ملغاة في نسخ بعينها: {count}")
SMALL_CLASS = Phrase(
    en="With so few students the figures are rough, and a wrong key or a harder variant can go unnoticed.",
    ar="عدد الطلاب قليل، فالأرقام تقريبية، وقد لا يُكتشف مفتاح خاطئ أو صيغة أصعب.",
)
KEY_ALERT = Phrase(en="Before you release grades, check the key of:", ar="قبل إعلان الدرجات، راجع مفتاح:")
QUESTION = Phrase(en="Question {slot}", ar="السؤال {slot}")

MISTAKES = Phrase(en="Mistakes the class holds", ar="الأخطاء الشائعة في الصف")
MISTAKES_MEAN = Phrase(
    en="These show more often than guessing explains. A student counts if the mistake fits at least half of their "
    "answers that could have shown it.",
    ar="تظهر هذه الأخطاء أكثر مما يفسره التخمين. ويُحسب الطالب إذا وافق الخطأ النصف فأكثر من إجاباته التي كان يمكن "
    "أن يظهر فيها.",
)
NO_MISTAKES = Phrase(
    en="No mistake showed more often than guessing explains.", ar="لم يظهر أي خطأ أكثر مما يفسره التخمين."
)
CLOSEST = Phrase(en="These came closest:", ar="وهذه أقربها إلى ذلك:")
HOLDERS = Phrase(en="{holders} of {offered} students", ar="الطلاب: {holders} من {offered}")
EVIDENCE = Phrase(
    en="Answers that fit it: {fitting} of {chances}. Wrong answers picked at random would give about {luck:.0f}.",
    ar="الإجابات التي توافقه: {fitting} من {chances}. ولو اختيرت الإجابات الخاطئة عشوائياً لكانت نحو {luck:.0f}.",
)
AMBIGUOUS = Phrase(en="Those that fit another mistake too: {count}.", ar="ما يوافق منها خطأً آخر أيضاً: {count}.")
WHERE = Phrase(en="Questions: `{slots}`.", ar="الأسئلة: `{slots}`.")
THEIR_COPIES = Phrase(en="These students' copies", ar="نسخ هؤلاء الطلاب")
MAYBE_KEY = Phrase(
    en="Seen on a question that looks mis-keyed: the students may be right.",
    ar="ظهر في سؤال يبدو مفتاحه خاطئاً: قد يكون الطلاب على صواب.",
)
EXAMPLE = Phrase(en="Example: copy `{copy}`, number {number}", ar="مثال: النسخة `{copy}`، رقم {number}")
ANSWERED = Phrase(en="Answered", ar="إجابة الطالب")
PICKED_WRONGLY = Phrase(en="Picked wrongly", ar="اختاره خطأً")
PICKED_RIGHTLY = Phrase(en="Picked rightly", ar="اختاره وهو صحيح")
KEY = Phrase(en="Key", ar="المفتاح")
MISTAKE = Phrase(en="Mistake", ar="الخطأ")
ANSWERS = Phrase(en="Answers that fit", ar="الإجابات الموافقة")
SHARED = Phrase(en="Fit another too", ar="توافق غيره أيضاً")
LUCK = Phrase(en="At random", ar="عشوائياً")
NOT_HELD = Phrase(
    en="Mistakes that guessing, or a mistake above, may explain: {count}",
    ar="أخطاء قد يفسرها التخمين أو خطأ مذكور أعلاه: {count}",
)

SCORES = Phrase(en="Scores", ar="توزيع الدرجات")
SCORES_MEAN = Phrase(
    en="A column counts the students from its score up to the next.",
    ar="يعدّ كل عمود الطلاب من درجته إلى ما دون الدرجة التالية.",
)
SPREAD = Phrase(
    en="Lowest {low:g}, highest {high:g}, standard deviation {sd:.1f}.",
    ar="الأدنى {low:g}، والأعلى {high:g}، والانحراف المعياري {sd:.1f}.",
)
_ALPHA = Phrase(
    en="Cronbach's alpha is `{alpha}` (students: {students}, questions: {questions}).",
    ar="معامل ألفا كرونباخ يساوي `{alpha}` (الطلاب: {students}، الأسئلة: {questions}).",
)
_NO_ALPHA = Phrase(
    en="Reliability needs at least 2 questions and {fewest} students, with scores that differ.",
    ar="يحتاج حساب الثبات إلى سؤالين و{fewest} طلاب على الأقل، بدرجات متفاوتة.",
)
_HIGH = Phrase(en="A similar exam would rank the students much alike.", ar="اختبار مماثل سيرتّب الطلاب ترتيباً قريباً.")
_FAIR = Phrase(
    en="That is enough for one grade among several; small gaps between students mean little.",
    ar="وهذا يكفي لدرجة من بين عدة درجات، أما الفروق الصغيرة بين الطلاب فلا تعني الكثير.",
)
_LOW = Phrase(
    en="That is low, as is common on short exams: do not rest a decision on this score alone.",
    ar="وهذا منخفض، كما هو شائع في الاختبارات القصيرة: لا تبنِ قراراً على هذه الدرجة وحدها.",
)

QUESTIONS = Phrase(en="Questions", ar="الأسئلة")
QUESTIONS_MEAN = Phrase(
    en="Questions are numbered by slot, wherever shuffling put them on a copy. Difficulty is the share of the points "
    "earned, so higher is easier. Discrimination is the correlation with the rest of the exam, and 0.2 or more is "
    "healthy; a dash means too few students or no variation.",
    ar="رقم السؤال هو خانته في الاختبار، أينما وقع في النسخة بعد الخلط. معامل الصعوبة هو نسبة الدرجات المحصَّلة، "
    "فالأعلى أسهل. ومعامل التمييز هو الارتباط ببقية الاختبار، ويُعدّ جيداً من `0.2` فأكثر؛ والشرطة تعني قلة الطلاب "
    "أو انعدام التباين.",
)
NO_QUESTIONS = Phrase(en="No question counts toward the score.", ar="لا يُحتسب أي سؤال في الدرجة.")
TITLE_COLUMN = Phrase(en="Question", ar="السؤال")
BLANK = Phrase(en="Blank", ar="بلا إجابة")
DIFFICULTY = Phrase(en="Difficulty (earned)", ar="الصعوبة (المحصَّل)")
DISCRIMINATION = Phrase(en="Discrimination", ar="التمييز")
CHECK_KEY = Phrase(en="Check the key", ar="راجع المفتاح")
_BACKWARDS = Phrase(en="Weaker students did better", ar="تفوّق فيه الأضعف")
_WEAK = Phrase(en="Separates little", ar="تمييزه ضعيف")
_HARD = Phrase(en="Very hard", ar="صعب جداً")
_EASY = Phrase(en="Very easy", ar="سهل جداً")

MISKEYS = Phrase(en="Questions that look mis-keyed", ar="أسئلة يبدو مفتاحها خاطئاً")
NO_MISKEYS = Phrase(en="No sign of a wrong key was found.", ar="لم يظهر ما يدل على مفتاح خاطئ.")
RIVAL_MISTAKE = Phrase(
    en="The stronger students preferred the answer listed as the mistake “{text}”.",
    ar="فضّل الطلاب الأقوى الإجابة المسجَّلة على أنها الخطأ «{text}».",
)
RIVAL_STATEMENT = Phrase(en="The stronger students preferred “{text}”", ar="فضّل الطلاب الأقوى «{text}»")
RIVAL_VERDICT = Phrase(
    en="The stronger students disagreed with the key about “{text}”", ar="خالف الطلاب الأقوى المفتاح في «{text}»"
)
VOTES = Phrase(
    en="In the stronger half of those who were offered it, {rival} of {strong} answered so, and {key} as the key does.",
    ar="في النصف الأقوى ممن عُرض عليهم ذلك، أجاب هكذا {rival} من {strong}، ووافق المفتاحَ {key}.",
)
TO_ACCEPT = Phrase(en="If that answer is right too:", ar="إن كانت تلك الإجابة صحيحة أيضاً:")
TO_REKEY = Phrase(
    en="If the key is wrong, fix the template and run this, with `--bank DIR` if the bank is your own:",
    ar="إن كان المفتاح خاطئاً فأصلح القالب ونفّذ هذا الأمر، مع `--bank DIR` إن كان البنك خاصاً بك:",
)
TO_VOID = Phrase(en="To drop the question:", ar="لإلغاء السؤال:")

VARIANTS = Phrase(en="Were some variants harder?", ar="هل كانت بعض الصيغ أصعب؟")
UNTESTED = Phrase(
    en="This cannot be told: no question has two groups of variants with enough students to compare.",
    ar="لا يمكن الحكم: ليس في أي سؤال مجموعتان من الصيغ فيهما من الطلاب ما يكفي للمقارنة.",
)
NONE_HARDER = Phrase(
    en="No group of variants was harder than chance explains. Small differences can go unnoticed.",
    ar="لم تكن أي مجموعة من الصيغ أصعب مما تفسره المصادفة. وقد لا تُكتشف الفروق الصغيرة.",
)
HARDER = Phrase(
    en="Of these students, {passed} of {size} ({share:.0%}) earned at least half the points, where their other answers "
    "predict {expected:.0%}. On the other variants, {others_passed} of {others} ({others_share:.0%}) did.",
    ar="نال نصف الدرجة فأكثر {passed} من {size} ({share:.0%}) من هؤلاء الطلاب، والمتوقع من بقية إجاباتهم "
    "{expected:.0%}. وفي الصيغ الأخرى ناله {others_passed} من {others} ({others_share:.0%}).",
)
VARIANTS_MEAN = Phrase(
    en="Groups compared, among students of like ability: {count}. If all variants are equally hard, at most 1 exam "
    "in 20 shows a finding here.",
    ar="المجموعات التي قورنت بين طلاب متقاربي المستوى: {count}. وإذا تساوت الصيغ كلها في الصعوبة فلن تظهر هنا نتيجة "
    "إلا في اختبار واحد من كل 20 على الأكثر.",
)
TRAITS = {
    "equals": Phrase(en="Harder with `{name} = {value}`.", ar="أصعب عندما `{name} = {value}`."),
    "above": Phrase(en="Harder with `{name} > {value}`.", ar="أصعب عندما `{name} > {value}`."),
    "at_most": Phrase(en="Harder with `{name} ≤ {value}`.", ar="أصعب عندما `{name} ≤ {value}`."),
    "statement": Phrase(en="Harder when the key was “{text}”", ar="أصعب عندما كان المفتاح «{text}»"),
    "offered": Phrase(
        en="Harder when an option came from the mistake “{text}”.", ar="أصعب عندما كان أحد الخيارات من الخطأ «{text}»."
    ),
    "lang": Phrase(en="Harder in the language `{name}`.", ar="أصعب باللغة `{name}`."),
}
AMENDMENTS = Phrase(en="Amendments in force", ar="التعديلات السارية")


def coefficient(value: float | None) -> str:
    return "–" if value is None else f"{value:z.2f}".replace("-", "−")


def reliability(alpha: float | None, students: int, questions: int, lang: str) -> Spans:
    if alpha is None:
        return _NO_ALPHA.spans(lang, fewest=FEWEST_STUDENTS)
    shown = round(alpha, 2)
    verdict = _HIGH if shown >= 0.8 else _FAIR if shown >= 0.6 else _LOW
    figure = _ALPHA.spans(lang, alpha=coefficient(alpha), students=students, questions=questions)
    return (*figure, Span(" "), *verdict.spans(lang))


def remark(difficulty: float, discrimination: float | None, enough_students: bool) -> Phrase | None:
    if not enough_students:
        return None
    if discrimination is not None and discrimination < -0.1:
        return _BACKWARDS
    if not 0.25 <= difficulty <= 0.95:
        return _HARD if difficulty < 0.25 else _EASY
    return _WEAK if discrimination is not None and discrimination < 0.1 else None
