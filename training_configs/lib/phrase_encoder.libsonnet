// The encoder of the rewards. It reads each phrase once, in int8.
{ model_name: (import 'common.libsonnet').minilm, frozen: true, reduced_precision: true }
