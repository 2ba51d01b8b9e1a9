# Tiny VGG, the network in CNN Explainer.
name: CNN Explainer
input: [64, 64, 3]
layers:
  - {type: conv, filters: 10, kernel: 3}
  - relu
  - {type: conv, filters: 10, kernel: 3}
  - relu
  - {type: maxpool, kernel: 2, stride: 2}
  - {type: conv, filters: 10, kernel: 3}
  - relu
  - {type: conv, filters: 10, kernel: 3}
  - relu
  - {type: maxpool, kernel: 2, stride: 2}
  - flatten
  - {type: dense, units: 10}
  - softmax
