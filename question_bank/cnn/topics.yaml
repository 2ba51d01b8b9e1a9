architecture:
  ar: بنية الشبكة
checking:
  ar: اكتشاف الأخطاء
convolution:
  ar: طبقات الـ convolution
cost:
  ar: الحساب والذاكرة
history:
  ar: التاريخ
networks:
  ar: شبكات كاملة
parameters:
  ar: عدد الـ parameters
pooling:
  ar: طبقات الـ pooling
receptive-field:
  ar: حساب الـ receptive field
