"""Keras modules and names that moved or went. ``keras.x`` is spelled ``tf.keras.x`` here, as in all rules."""

from __future__ import annotations

from tfcompat._rules.platforms import KERAS_3, TF_2, since
from tfcompat._rules.records import Rule
from tfcompat._rules.tables import MIGRATION_GUIDE, Changes, in_release_notes, keras_2_source, keras_3_source

guide = Changes(MIGRATION_GUIDE, KERAS_3)
layers = Changes(keras_3_source("layers/__init__"), KERAS_3)
backend = Changes(keras_3_source("legacy/backend"), KERAS_3)
utilities = Changes(keras_3_source("utils/__init__"), KERAS_3)
public_layers = Changes(keras_2_source("layers/__init__"), TF_2)
public_utilities = Changes(keras_2_source("utils/__init__"), TF_2)
base_layer = Changes(keras_2_source("engine/base_layer"), KERAS_3)
precision = Changes(keras_2_source("mixed_precision/policy"), since("2.9"))

PREPROCESSING = (
    "CategoryEncoding", "CenterCrop", "Discretization", "HashedCrossing", "Hashing", "IntegerLookup",
    "Normalization", "RandomContrast", "RandomCrop", "RandomFlip", "RandomHeight", "RandomRotation",
    "RandomTranslation", "RandomWidth", "RandomZoom", "Rescaling", "Resizing", "StringLookup",
    "TextVectorization",
)  # fmt: skip

COPY = "from tensorflow.python.keras import Input, layers, models\n"


def internal(module: str, gone: str, home: str, *members: str, first: str = "2.6") -> Rule:
    """A module inside the ``keras`` package whose members were always public elsewhere."""
    row = Changes(keras_2_source(f"{home}/__init__"), TF_2).rule(
        "keras-" + module.replace(".", "-").replace("_", "-"),
        f"keras.{module}",
        f"from keras.{module} import {members[0]}\n{members[0]}.__name__",
        members[0],
        since=first,
        fails=since(gone),
    )
    return row.renamed(f"keras.{home}", module=True, members=members)


def exists(name: str) -> str:
    return f"callable(tf.keras.{name})"


def dimensions(*stems: str) -> list[str]:
    return [stem.format(f"{rank}D") for stem in stems for rank in (1, 2, 3)]


# fmt: off
RULES: list[Rule] = [
    layers.rule("experimental-preprocessing", "keras.layers.experimental.preprocessing",
            "tf.keras.layers.experimental.preprocessing.Rescaling(2.0)(tf.ones(1))", [2.0], since="2.2")
        .renamed("keras.layers", module=True, members=PREPROCESSING, new_works=since("2.6")),
    layers.rule("experimental-einsum-dense", "keras.layers.experimental.EinsumDense",
            "tf.keras.layers.experimental.EinsumDense('ab,bc->ac', 3)(tf.ones((1, 2))).shape", [1, 3],
            since="2.3")
        .renamed("keras.layers.EinsumDense", new_works=since("2.10")),
    layers.in_keras_2("layers/normalization/batch_normalization").rule("sync-batch-normalization",
            "keras.layers.experimental.SyncBatchNormalization",
            "tf.keras.layers.experimental.SyncBatchNormalization()(tf.constant([[1.0], [3.0]]), "
            "training=True)",
            [[-0.9995], [0.9995]], since="2.2")
        .renamed("keras.layers.BatchNormalization", new_works=since("2.12"), defaults={"synchronized": True}),
    precision.in_tensorflow_1("keras/mixed_precision/experimental/policy").rule("mixed-precision-set-policy",
            "keras.mixed_precision.experimental.set_policy",
            "tf.keras.mixed_precision.experimental.set_policy('float32')", None, since="2.0")
        .renamed("keras.mixed_precision.set_global_policy", new_works=since("2.4")),
    precision.rule("mixed-precision-policy", "keras.mixed_precision.experimental",
            "tf.keras.mixed_precision.experimental.Policy('float16').name", "float16", since="1.15")
        .renamed("keras.mixed_precision", new_works=since("2.4"), module=True,
            members=("Policy", "global_policy")),
    precision.rule("mixed-precision-loss-scale", "keras.mixed_precision.experimental.LossScaleOptimizer",
            exists("mixed_precision.experimental.LossScaleOptimizer"), True, since="1.14",
            fine=("experimental.", ""))
        .removed("use `tf.keras.mixed_precision.LossScaleOptimizer`, which takes no `loss_scale`"),
    backend.in_keras_2("backend").rule("random-binomial", "keras.backend.random_binomial",
            "tf.keras.backend.random_binomial((2,), p=1.0)", [1.0, 1.0])
        .renamed("keras.backend.random_bernoulli", new_works=since("2.3")),

    internal("layers.core", "2.13", "layers", "Dense", "Activation", "ActivityRegularization", "Dropout",
        "Flatten", "Lambda", "Masking", "Permute", "RepeatVector", "Reshape",
        *dimensions("SpatialDropout{}")),
    internal("layers.convolutional", "2.13", "layers", *dimensions("Conv{}", "Convolution{}",
        "Conv{}Transpose", "Cropping{}", "UpSampling{}", "ZeroPadding{}", "MaxPooling{}", "AveragePooling{}"),
        "DepthwiseConv2D", "SeparableConv1D", "SeparableConv2D"),
    internal("layers.pooling", "2.13", "layers", *dimensions("MaxPooling{}", "MaxPool{}", "AveragePooling{}",
        "AvgPool{}", "GlobalMaxPooling{}", "GlobalMaxPool{}", "GlobalAveragePooling{}", "GlobalAvgPool{}")),
    internal("layers.recurrent", "2.9", "layers", "SimpleRNN", "SimpleRNNCell", "LSTM", "LSTMCell", "GRU",
        "GRUCell", "RNN", "StackedRNNCells"),
    internal("layers.embeddings", "2.9", "layers", "Embedding"),
    internal("layers.merge", "2.9", "layers", "Add", "Average", "Concatenate", "Dot", "Maximum", "Minimum",
        "Multiply", "Subtract", "add", "average", "concatenate", "dot", "maximum", "minimum", "multiply",
        "subtract"),
    internal("layers.advanced_activations", "2.9", "layers", "LeakyReLU", "ELU", "PReLU", "ReLU", "Softmax"),
    internal("layers.wrappers", "2.9", "layers", "TimeDistributed", "Bidirectional", "Wrapper"),
    internal("layers.noise", "2.13", "layers", "GaussianNoise", "GaussianDropout", "AlphaDropout"),
    internal("layers.convolutional_recurrent", "2.9", "layers", "ConvLSTM2D"),
    internal("layers.normalization", "2.6", "layers", "BatchNormalization", first="2.0"),
    internal("engine.topology", "2.5", "layers", "Layer", "InputSpec", "Input", first="2.0"),
    internal("engine.base_layer", "2.13", "layers", "Layer", "InputSpec"),
    internal("engine.input_layer", "2.13", "layers", "InputLayer", "Input"),
    internal("engine.input_spec", "2.13", "layers", "InputSpec"),
    internal("engine.training", "2.13", "models", "Model"),
    internal("engine.sequential", "2.13", "models", "Sequential"),
    internal("utils.np_utils", "2.13", "utils", "to_categorical", "normalize"),
    internal("utils.vis_utils", "2.13", "utils", "plot_model", "model_to_dot"),
    internal("utils.data_utils", "2.13", "utils", "get_file", "Sequence"),
    internal("utils.layer_utils", "2.13", "utils", "get_source_inputs"),
    internal("utils.generic_utils", "2.13", "utils", "Progbar", "get_custom_objects", "CustomObjectScope",
        "custom_object_scope"),

    guide.rule("locally-connected", "keras.layers.LocallyConnected{1,2}D",
            "tf.keras.layers.LocallyConnected1D(1, 2)(tf.ones((1, 3, 1))).shape", [1, 2, 1],
            fine=("LocallyConnected", "Conv"))
        .removed("copy the layer into your own code"),
    guide.rule("random-fourier-features", "keras.layers.experimental.RandomFourierFeatures",
            exists("layers.experimental.RandomFourierFeatures"), True, since="2.3",
            fine=("experimental.RandomFourierFeatures", "Dense"))
        .removed("copy the layer into your own code"),
    guide.rule("radial-constraint", "keras.constraints.{RadialConstraint,radial_constraint}",
            exists("constraints.RadialConstraint"), True, since="1.15",
            fine=("RadialConstraint", "Constraint"))
        .removed("copy the constraint into your own code"),
    layers.in_keras_2("feature_column/dense_features_v2").rule("dense-features", "keras.layers.DenseFeatures",
            exists("layers.DenseFeatures"), True,
            since="1.14", fine=("layers.DenseFeatures", "utils.FeatureSpace"))
        .removed("use `tf.keras.utils.FeatureSpace` or the preprocessing layers"),
    layers.in_keras_2("layers/rnn/abstract_rnn_cell").rule("abstract-rnn-cell",
            "keras.layers.AbstractRNNCell", exists("layers.AbstractRNNCell"), True,
            since="1.14", fine=("AbstractRNNCell", "Layer"))
        .removed("subclass `tf.keras.layers.Layer` and set `state_size`"),
    public_layers.rule("cudnn-layers", "keras.layers.CuDNN{LSTM,GRU}", exists("layers.CuDNNLSTM"), True,
            fine=("CuDNN", ""))
        .removed("use `LSTM` or `GRU`, which pick cuDNN by themselves"),
    backend.in_keras_2("backend").rule("backend-session", "keras.backend.{get,set}_session",
            exists("backend.get_session"), True,
            fails=TF_2)
        .removed("Keras runs eagerly; configure devices with `tf.config`"),
    backend.rule("backend-graph", "keras.backend.{function,placeholder}", exists("backend.function"), True,
            fine=("keras.backend.", ""))
        .removed("build a `tf.keras.Model` from the inputs to the outputs, or use `tf.function`"),
    backend.in_keras_2("backend").rule("backend-learning-phase",
            "keras.backend.{learning_phase,set_learning_phase,learning_phase_scope} "
            "keras.backend.in_{train,test}_phase",
            "tf.keras.backend.in_train_phase(1, 2, training=True)", 1,
            fine=("in_train_phase(1, 2, training=True)", "floatx()"))
        .removed("pass `training` to layers and models, and branch on it in `call`"),
    backend.in_keras_2("backend").rule("backend-print-tensor", "keras.backend.print_tensor",
            exists("backend.print_tensor"), True,
            fine=("keras.backend.print_tensor", "print"))
        .removed("use `tf.print`"),
    public_utilities.in_tensorflow_1("keras/utils/multi_gpu_utils").rule("multi-gpu-model",
            "keras.utils.multi_gpu_model", exists("utils.multi_gpu_model"),
            True, fails=since("2.4"), fine=("keras.utils.multi_gpu_model", "distribute.MirroredStrategy"))
        .removed("build the model in the scope of a `tf.distribute.MirroredStrategy`"),
    public_utilities.in_tensorflow_1("keras/utils/io_utils").rule("hdf5-matrix", "keras.utils.HDF5Matrix",
            exists("utils.HDF5Matrix"), True,
            fails=since("2.4"), fine=("HDF5Matrix", "PyDataset"))
        .removed("read the file with h5py"),
    utilities.in_keras_2("utils/data_utils").rule("enqueuers",
            "keras.utils.{Generator,Ordered,Sequence}Enqueuer",
            exists("utils.OrderedEnqueuer"), True, fine=("OrderedEnqueuer", "PyDataset"))
        .removed("pass `workers` to `tf.keras.utils.PyDataset`, or use `tf.data`"),
    public_utilities.in_tensorflow_1("keras/wrappers/scikit_learn").rule("scikit-learn-wrappers",
            "keras.wrappers.scikit_learn",
            exists("wrappers.scikit_learn.KerasClassifier"), True, fails=since("2.13"),
            fine=("scikit_learn.KerasClassifier", "SKLearnClassifier"))
        .removed("use the SciKeras package"),
    Changes(keras_2_source("losses"), TF_2).rule("cosine-proximity",
            "keras.{losses,metrics}.cosine{,_proximity}", exists("losses.cosine_proximity"), True,
            fine=("proximity", "similarity"))
        .removed("use `tf.keras.losses.cosine_similarity`, and check its sign"),
    Changes(keras_2_source("callbacks"), KERAS_3).rule("base-logger", "keras.callbacks.BaseLogger",
            exists("callbacks.BaseLogger"), True, fine=("BaseLogger", "Callback"))
        .removed("`fit` averages metrics by itself"),
    in_release_notes("2.6").rule("private-keras", "python.keras",
            COPY + "model = models.Sequential([layers.Dense(1, input_shape=(1,), "
            "kernel_initializer='ones')])\n"
            "model.predict(np.ones((1, 1)), verbose=0)", [[1.0]], since="1.15", fails=since("2.13"),
            also=(COPY + "tf.keras.Sequential([layers.ReLU()])",
            COPY + "models.Sequential([tf.keras.layers.ReLU()])",
                COPY + "x = Input((1,))\ntf.keras.Model(x, x)",
                "from tensorflow.python.keras.optimizer_v2.adam import Adam\n"
                "tf.keras.Sequential().compile(Adam())"),
            fine=("tensorflow.python.keras", "tensorflow.keras"))
        .changed_behaviour("`tensorflow.python.keras` is a stale copy of Keras, whose models cannot train or "
            "predict, and whose objects Keras refuses,", "import from `tensorflow.keras`"),
    base_layer.rule("keras-private-attribute", "keras.layers.Layer",
            "tf.keras.layers.ReLU()._activity_regularizer is None", True, since="1.15",
            fine=("_activity", "activity"))
        .changed_behaviour("Keras's classes lack this private attribute",
            "use a public one, or keep the value in an attribute of your own"),
    base_layer.in_keras_2("layers/convolutional/depthwise_conv2d").rule("keras-lost-attribute",
            "keras.layers.{Layer,DepthwiseConv2D}",
            "layer = tf.keras.layers.DepthwiseConv2D(1)\nlayer.build((1, 1, 1, 2))\n"
            "len(layer.depthwise_kernel.shape)", 4, fine=("depthwise_kernel", "weights[0]"))
        .changed_behaviour("Keras's classes no longer set this attribute",
            "use its new name, if it has one, or keep the value yourself"),
    base_layer.rule("keras-internal", "keras.layers.Layer",
            "tf.keras.__internal__.layers.BaseRandomLayer().trainable", True, since="2.10",
            fine=("__internal__.layers.BaseRandomLayer", "layers.Layer"))
        .changed_behaviour("there is no `tf.keras.__internal__`",
            "use the public API, where a random layer is a `Layer` with a `keras.random.SeedGenerator`"),
    Changes(keras_3_source("models/sequential"), KERAS_3).rule("object-of-keras-2", "keras.Sequential",
            "class Other(tf.Module):\n    def __call__(self, x):\n        return x\n"
            "len(tf.keras.Sequential([Other()]).layers)", 1, since="2.6",
            fine=("tf.Module", "tf.keras.layers.Layer"),
            also=("tf.keras.Model(tf.ones(1), tf.ones(1))", "tf.keras.Sequential().compile(tf.Module())"))
        .changed_behaviour("Keras 3 refuses a `tf.Module`, and the layers, tensors and optimizers of "
            "tf-keras, "
            "TensorFlow Hub and TensorFlow Probability,",
            "install tf-keras and set TF_USE_LEGACY_KERAS=1, so that all of them are of Keras 2",
            shows_in_source=False),
]
