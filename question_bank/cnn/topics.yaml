architecture:
  ar: بنية الشبكة
checking:
  ar: اكتشاف الأخطاء
convolution:
  ar: طبقات convolution
cost:
  ar: الحساب والذاكرة
history:
  ar: التاريخ
networks:
  ar: شبكات كاملة
parameters:
  ar: عدد parameters
pooling:
  ar: طبقات pooling
receptive-field:
  ar: حساب receptive field
