# The ConvNetJS CIFAR-10 demo.
name: ConvNetJS CIFAR-10
input: [32, 32, 3]
layers:
  - {type: conv, filters: 16, kernel: 5, padding: 2}
  - relu
  - {type: maxpool, kernel: 2, stride: 2}
  - {type: conv, filters: 20, kernel: 5, padding: 2}
  - relu
  - {type: maxpool, kernel: 2, stride: 2}
  - {type: conv, filters: 20, kernel: 5, padding: 2}
  - relu
  - {type: maxpool, kernel: 2, stride: 2}
  - flatten
  - {type: dense, units: 10}
  - softmax
