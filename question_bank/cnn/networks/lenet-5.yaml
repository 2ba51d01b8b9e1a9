# The modern form: pooling learns nothing, and every filter sees every channel.
name: LeNet-5
input: [32, 32, 1]
layers:
  - {type: conv, filters: 6, kernel: 5}
  - tanh
  - {type: avgpool, kernel: 2, stride: 2}
  - {type: conv, filters: 16, kernel: 5}
  - tanh
  - {type: avgpool, kernel: 2, stride: 2}
  - flatten
  - {type: dense, units: 120}
  - tanh
  - {type: dense, units: 84}
  - tanh
  - {type: dense, units: 10}
