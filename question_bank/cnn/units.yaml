# A template is in a lecture only if that lecture teaches enough to answer it.
units:
  pooling-lecture:
    title:
      en: Pooling and the feature hierarchy
      ar: التجميع وتسلسل الخصائص
    templates:
      # What pooling does, and its arithmetic
      - what-pooling-changes
      - pooling-learns-nothing
      - pool-output-shape
      - overlapping-pool-width
      - rectangular-pool-shape
      - repeated-pooling-shape
      - pool-activations-kept
      - pool-share-dropped
      - pooling-in-gaps
      # By hand
      - max-pool-grid
      - average-pool-grid
      - max-pool-negatives
      - max-pool-overlapping-grid
      - spot-pooling-mistake
      # Max against average, and what pooling buys
      - max-against-average
      - approximate-invariance
      - explain-pooling-and-shifts
      - max-pool-after-shift
      - pooling-alternatives
      - global-average-by-hand
      - global-pool-batch-values
      # The feature hierarchy
      - feature-hierarchy
      - hierarchy-and-transfer
      - order-the-features
      - how-the-field-grows
      - field-stacked-convs
      - field-with-pooling
      # The two demos
      - conv-parameters
      - spot-parameter-mistake
      - conv-pool-chain

  convnet-lecture:
    title:
      en: Convolutional networks
      ar: الشبكات الالتفافية
    topics: [history]
    templates:
      # The fully connected layer
      - flatten-size
      - dense-parameters
      - dense-after-flatten
      - dense-against-conv
      - explain-conv-over-dense
      # The convolution layer
      - filters-and-depth
      - convolve-small-grid
      - convolve-two-channels
      - convolve-three-channels
      - convolve-bias-relu
      - convolve-relu-pool
      - convolve-edge-filter
      - what-a-filter-detects
      - why-non-linearity
      - explain-missing-relu
      - feature-hierarchy
      - local-and-shared-weights
      - what-adds-parameters
      # Sizes, stride and padding
      - conv-output-size
      - conv-output-shape
      - conv-rectangular-shape
      - what-stride-does
      - convolve-with-stride
      - stride-leftover-columns
      - stride-from-sizes
      - kernel-from-sizes
      - input-from-output
      - why-zero-padding
      - padding-keeps-size
      - padding-for-target-size
      - padding-to-fit-stride
      - convolve-zero-padding
      - spot-shape-mistake
      - choose-padding-and-stride
      # Parameters
      - conv-parameters
      - spot-parameter-mistake
      - stacked-kernels-saving
      - dense-or-conv-layer
      - stack-or-large-kernel
      # Pooling
      - what-pooling-changes
      - pool-output-shape
      - max-pool-grid
      - spot-pooling-mistake
      # Whole networks
      - layer-pattern
      - match-layer-roles
      - conv-pool-chain
      - conv-pool-final-shape
      - check-shape-table
      - network-part-shape
      - network-parameters
      - layer-table

  beyond:
    title:
      en: Beyond the lectures
      ar: ما بعد المحاضرات
    taught: false
    topics: [cost]
    templates:
      # Framework conventions
      - padded-pool-shape
      - ceil-mode-pool-size
      - keras-same-shape
      - keras-same-total-padding
      # 1 × 1 convolution
      - one-by-one-convolution
      - one-by-one-conv-shape
      - convolve-one-by-one
      - bottleneck-parameters
      # Dilation, transposition and groups
      - dilated-conv-size
      - dilated-padding
      - transposed-conv-size
      - grouped-output-shape
      - depthwise-output-shape
      - grouped-conv-parameters
      - separable-conv-parameters
      # Batch norm and gradients
      - batch-norm-parameters
      - conv-batch-norm-parameters
      - check-parameter-table
      - max-pool-gradient
      - pooling-backward-pass
      # Receptive fields
      - field-with-strides
      - field-with-dilation
      - field-layers-needed
      # Real networks, and later designs
      - network-part-parameters
      - network-part-macs
      - network-part-field
      - design-trends
      - global-pooling-saving

exam:
  computed: 70%
  essentials:
    - templates:
        - pool-output-shape
        - overlapping-pool-width
        - repeated-pooling-shape
        - pool-activations-kept
        - pool-share-dropped
        - max-pool-grid
        - average-pool-grid
        - max-pool-overlapping-grid
    - templates:
        - conv-output-size
        - conv-output-shape
        - padding-keeps-size
        - convolve-small-grid
        - convolve-with-stride
        - convolve-zero-padding
    - templates: [conv-parameters, dense-after-flatten, network-parameters]
