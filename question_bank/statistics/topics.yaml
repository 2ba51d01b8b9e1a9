data:
  ar: وصف البيانات
inference:
  ar: الاستدلال
probability:
  ar: الاحتمالات
