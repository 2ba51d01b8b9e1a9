# The 2012 network, with its two groups, on the 227-pixel input that gives a first map of 55.
name: AlexNet
input: [227, 227, 3]
layers:
  - {type: conv, filters: 96, kernel: 11, stride: 4}
  - relu
  - {type: maxpool, kernel: 3, stride: 2}
  - {type: conv, filters: 256, kernel: 5, padding: 2, groups: 2}
  - relu
  - {type: maxpool, kernel: 3, stride: 2}
  - {type: conv, filters: 384, kernel: 3, padding: 1}
  - relu
  - {type: conv, filters: 384, kernel: 3, padding: 1, groups: 2}
  - relu
  - {type: conv, filters: 256, kernel: 3, padding: 1, groups: 2}
  - relu
  - {type: maxpool, kernel: 3, stride: 2}
  - flatten
  - {type: dense, units: 4096}
  - relu
  - {type: dense, units: 4096}
  - relu
  - {type: dense, units: 1000}
