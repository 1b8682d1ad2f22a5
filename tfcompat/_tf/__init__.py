"""Uses of TensorFlow's private API, one module a topic. Each imports TensorFlow only when called."""
