"""The words of signing in, and of the instructor's pages."""

from quizgen.model.phrases import Phrase

SIGN_IN = Phrase(en="Sign in", ar="تسجيل الدخول")
SIGN_IN_HOW = Phrase(
    en="Open the link that your instructor gave you, or paste it here, or type the code on your slip.",
    ar="افتح الرابط الذي أعطاك إياه المدرّس، أو الصقه هنا، أو اكتب الرمز المطبوع على بطاقتك.",
)
LINK_OR_CODE = Phrase(en="Link or code", ar="الرابط أو الرمز")
BAD_LINK = Phrase(
    en="That link is mistyped or no longer works. Check it, or ask your instructor for a new one.",
    ar="هذا الرابط غير صحيح أو لم يعد يعمل. تحقّق منه، أو اطلب رابطاً جديداً من المدرّس.",
)
CUT_LINK = Phrase(
    en="If your link led here, your mail program cut off its end. Copy the link's text from the message and paste it.",
    ar="إن أوصلك رابطك إلى هنا فقد حذف برنامج البريد آخره. انسخ نص الرابط من الرسالة والصقه هنا.",
)
SIGN_OUT = Phrase(en="Sign out", ar="تسجيل الخروج")
MY_HISTORY = Phrase(en="Download my history", ar="نزّل سجلّي")

CLASS = Phrase(en="Class", ar="الصف")
STUDENTS = Phrase(en="Students", ar="الطلاب")
ACTIVE = Phrase(en="Practised in the last 7 days", ar="تدرّبوا في آخر 7 أيام")
NEVER_PRACTISED = Phrase(en="Have not practised yet", ar="لم يتدرّبوا بعد")
CSV = Phrase(en="Download as CSV", ar="نزّل ملف CSV")
OPEN_TOPIC = Phrase(en="Open topics", ar="الموضوعات المفتوحة")
STARTED = Phrase(en="Started by", ar="عدد من بدأه")
TOPICS_MEAN = Phrase(
    en="Students practise only the ticked topics. Mastery is the mean over those who have started the topic.",
    ar="يتدرّب الطلاب على الموضوعات المحدّدة فقط. الإتقان هو متوسط من بدأوا الموضوع.",
)
SAVE_TOPICS = Phrase(en="Save open topics", ar="احفظ الموضوعات المفتوحة")
SAVED = Phrase(en="Saved.", ar="تم الحفظ.")
CLASS_MISTAKES = Phrase(en="Mistakes the class holds", ar="الأخطاء الشائعة في الصف")
HELD_BY = Phrase(en="Students: {count}", ar="عدد الطلاب: {count}")
WHO = Phrase(en="Who is practising", ar="من يتدرّب")
COLUMNS = {
    "name": Phrase(en="Name", ar="الاسم"),
    "last": Phrase(en="Last practice", ar="آخر تدريب"),
    "week": Phrase(en="In 7 days", ar="في 7 أيام"),
    "mastery": Phrase(en="Mastery", ar="الإتقان"),
}
WHO_MEANS = Phrase(
    en="Choose a heading to sort. The count is of answers, without exams. Mastery covers the open topics.",
    ar="اختر عنوان عمود للترتيب. العدد هو عدد الإجابات دون الاختبارات. ويشمل الإتقان الموضوعات المفتوحة.",
)
NOT_YET = Phrase(en="not yet", ar="ليس بعد")
REVOKED = Phrase(en="link revoked", ar="الرابط ملغى")

NO_ANSWERS = Phrase(en="No answers yet.", ar="لا إجابات بعد.")
SKILLS_STARTED = Phrase(en="Skills started", ar="المهارات المبدوءة")
MISTAKES = Phrase(en="Mistakes held", ar="الأخطاء القائمة")
THEY_GAVE = Phrase(en="Their answer: {answer}", ar="إجابة الطالب: {answer}")
LINK = Phrase(en="Sign-in link", ar="رابط الدخول")
LINK_WORKS = Phrase(
    en="Their link works. Replacing or revoking it signs them out everywhere, and keeps their history.",
    ar="الرابط يعمل. استبداله أو إلغاؤه يسجّل خروج الطالب من كل الأجهزة، ويبقى سجلّه محفوظاً.",
)
LINK_REVOKED = Phrase(en="Their link is revoked, so they cannot sign in.", ar="الرابط ملغى، فلا يستطيع الطالب الدخول.")
NEW_LINK = Phrase(en="Copy this link before you leave the page.", ar="انسخ هذا الرابط قبل أن تغادر الصفحة.")
RENEW = Phrase(en="Make a new link", ar="أنشئ رابطاً جديداً")
REVOKE = Phrase(en="Revoke the link", ar="ألغِ الرابط")
REVOKE_MEANS = Phrase(
    en="This signs them out everywhere, and they will need a new link. Their history is kept.",
    ar="سيُسجَّل خروج الطالب من كل الأجهزة وسيحتاج إلى رابط جديد. يبقى سجلّه محفوظاً.",
)
KEEP_LINK = Phrase(en="Keep the link", ar="أبقِ الرابط")
DELETE = Phrase(en="Delete this student's data", ar="حذف بيانات هذا الطالب")
DELETE_MEANS = Phrase(
    en="This erases their name, link and every answer, exams included. It cannot be undone.",
    ar="سيُمحى اسم الطالب ورابطه وكل إجاباته، ومنها إجابات الاختبارات. لا يمكن التراجع عن ذلك.",
)
CONFIRM = Phrase(en="Yes, erase them for good", ar="نعم، امحُها نهائياً")
CANCEL = Phrase(en="Keep the student", ar="أبقِ الطالب")
DELETED = Phrase(en="The student's data is erased.", ar="مُحيت بيانات الطالب.")
