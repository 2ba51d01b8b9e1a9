"""What class lists call things. Every pattern matches text that went through `tables.folded`."""

from quizgen.formats.headers import Headers

_STUDENT = "(student|learner|pupil|candidate|participant)s?"
_OF_STUDENT = "((de)?l?(etudiante?|eleve)|(del?)?(estudiante|alumn[oa])|الطالبه?)"
STUDENT = f"{_STUDENT}|etudiante?s?|eleves?|estudiantes?|alumn[oa]s?|studierender?|الطالبه?"

NAMES = ("name", "first", "last")
IDS = ("id", "login", "email", "canvas_id")
HEADERS: Headers = {
    "canvas_id": ["canvas(user)?id"],
    "email": [
        f"({_STUDENT}|school|university|campus|primary)?e?mail(address|adresse)?|(adresse)?(de)?(courriel|e?mail)|adressemel"
        "|(direccionde)?correo(electronico)?|(عنوان)?(ال)?بريد((ال)?الكتروني)?|الايميل"
    ],
    "login": [
        "sisloginid",
        "user(name)?|login(id|name)?|netid|(benutzer|anmelde)name|nomdutilisateur|(nombrede)?usuario|اسمالمستخدم",
    ],
    "id": [
        "sis(user)?id|orgdefinedid",
        f"({_STUDENT}|matric(ulation)?|registration|reg|enroll?ment|roll)(id(number|no)?|number|num|no|nr|code)"
        "|id(number|no|nummer)|[su]id|emplid|(school|university|campus|banner)id|matrikel(nummer|nr)?|matnr|matricul[ea]"
        f"|(numero|num|no?|code|codigo|id){_OF_STUDENT}|(numero|no?)(de?)?(id|identification|identificacion|matricula)"
        "|الرقم(الجامعي|الاكاديمي)|رقم(الطالبه?|القيد|التسجيل|المعرف)",
        "id|userid|identifiant|dni|المعرف|رقم(الهويه|الجلوس)",
    ],
    "first": [
        f"({_STUDENT}|legal)?((first|given|fore)names?|first|fname)|prenoms?|vornamen?|primernombre|الاسمالاول",
        "preferred(first)?name",
    ],
    "last": [
        f"({_STUDENT}|legal)?((last|family|sur)name|last|lname)|nomdefamille|(nach|familien|zu)name"
        "|(primer)?apellidos?|apellido(1|paterno)|اسمالعايله|العايله|الاسمالاخير|اللقب|الكنيه"
    ],
    "second_last": ["segundoapellido|apellido(2|materno)"],
    "name": [
        f"({_STUDENT}|full|{_STUDENT}full)names?|nomcomplet|nom(et)?prenom|prenom(et)?nom|nombrecompleto"
        f"|apellidosy?nombres?|nombres?y?apellidos|vollstandigername|(nach)?namevorname|(nom|nombre){_OF_STUDENT}"
        "|last(name)?first(name)?|اسمالطالبه?|الاسم(الكامل|الثلاثي|الرباعي|واللقب)",
        "names?|noms?|nombres?|(ال)?اسم|الاسماء",
        f"(display|sortable|sort)name|{STUDENT}",
    ],
    "section": ["sections?|seccion|(ال)?شعبه", "class|classe|klasse|groups?|groupes?|gruppen?|grupos?|المجموعه"],
    "role": ["(course|user)?roles?|rollen?|rol|الدور|الادوار"],
    "lang": ["(exam|preferred)?lang(uage)?|langue|sprache|idioma|(ال)?لغه|لغهالاختبار"],
    "large_print": [
        "large(print|font|text)|groscaracteres|grossdruck|letragrande|(خط|طباعه)كبيره?",
        "accommodations?",
    ],
    "extra_time": [
        "(exam)?((extra|extended|additional|added)(time|min(ute)?s)|time(extension|allowance|multiplier|factor))"
        "(in)?(min(ute)?s?|hours|percent(age)?|allowed|allowance|multiplier|factor)?|tierstemps|temps(supplementaire|majore)"
        "|(schreib)?zeit(zuschlag|verlangerung)|zusatzzeit|tiempo(extra|adicional)|(ال)?وقت(ال)?اضافي(بالدقايق)?",
        "accommodations?",
    ],
}

YES = "y|yes|true|1|x|oui|vrai|ja|wahr|si|verdadero|نعم|large|largeprint"
NO = "|n|no|false|0|none|na|non|faux|nein|falsch|falso|لا|normal|standard|regular"

STUDENT_ROLE = ".*(student|learner|etudiant|estudiante|alumn|teilnehm|studierend|طالب).*|s|participant|access|member"
STAFF_ROLE = (
    ".*(teach|instruct|professor|profesor|lectur|tutor|assistant|grader|designer|observer|manager|admin|staff|faculty"
    "|builder|enseignant|professeur|docente|trainer|dozent|lehr|معلم|مدرس|استاذ|معيد).*|ta(enrollment)?|maintain|guest"
    "|organi[sz]er|owner|facilitator|librarian|(demo|test)student|studentview(enrollment)?"
)
SUMMARY = (
    "((grand|sub|class|overall|group)?(totals?|average|mean|median)|count|sum|summe|gesamt|anzahl|durchschnitt"
    "|mittelwert|moyenne|promedio|المجموع|الاجمالي|المتوسط|العدد|pointspossible|pointspossibles|puntosposibles"
    r"|moglichepunkte|النقاطالممكنه|numberof(?=students)|endof(report|list))((de)?(students|enrolled|rows))?\d*"
    r"|\d+(students|rows|records)"
)
ROW_LABEL = (
    "(due|start|end)?dates?|due|(max(imum)?|total|possible|available)?(points|marks|score|grade)(available)?|max(imum)?mark|outof"
    "|weight(ing)?s?|category|topic|gradingperiod|range|(high|low)est(score|grade)?|m(ax|in)imum|standarddeviation"
    "|stdd?ev|manualposting|muted|openclassroom|fecha|puntos|datum|punkte|data|pontos|punti|التاريخ|النقاط"
    "|moyenne(generale|delaclasse|dugroupe)|(promedio|media)(general|delaclase|delgrupo)|(gesamt|kurs)durchschnitt"
    "|متوسط(الصف|الفصل)|المتوسطالعام"
)
"""What a gradebook calls a row about its columns. Some are surnames too, so they count only on a row with no id."""
TEST_STUDENT = "(zz)?(test|demo)(zz)?student|(zz)?student(zz)?(test|demo)|.*previewuser|guestuser"
LIST_TITLE = (
    ".*(classlist|studentlist|listofstudents|teilnehmerliste|قايمه).*|(class|course|student)?roster|list[ea]de.{6,}"
    "|(section|group|groupe|gruppe|grupo|class|lab)[a-z]"
)
NAME_SUFFIX = "jr|sr|ii|iii|iv|phd"
