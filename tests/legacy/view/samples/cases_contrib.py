import numpy as np
import tensorflow as tf
from common import data, elements, first_to_run, names, run

contrib, Dataset = tf.contrib, tf.data.Dataset


def case_slim():
    from tensorflow.contrib.framework.python.ops import arg_scope
    from tensorflow.contrib.layers.python.layers import utils
    from tensorflow.contrib.slim.python.slim.data import dataset_data_provider
    from tensorflow.contrib.slim.nets import vgg
    slim = contrib.slim
    with arg_scope([slim.conv2d, contrib.layers.fully_connected], weights_initializer=tf.constant_initializer(0.1),
                   weights_regularizer=slim.l2_regularizer(0.1), normalizer_fn=slim.batch_norm):
        h = slim.fully_connected(slim.flatten(slim.repeat(data(2, 3, 3, 1), 2, slim.conv2d, 2, 2)), 2)
    loss = contrib.losses.mean_squared_error(h, tf.ones_like(h))
    step = contrib.training.create_train_op(loss, tf.train.GradientDescentOptimizer(0.1))
    return (run([step, tf.losses.get_regularization_loss(), contrib.metrics.streaming_mean(data(3))[1]]), names(),
            utils.last_dimension(h.shape), vgg.vgg_16.default_image_size, slim.utils.two_element_tuple(2),
            dataset_data_provider.DatasetDataProvider.__name__)


def case_embeddings():
    ids, table = [[1, 2, 0], [2, 2, 3]], tf.constant_initializer(data(4, 2))
    layers = contrib.layers
    made = [layers.embed_sequence(ids, 4, 2, initializer=table),
            layers.embed_sequence(ids, scope="EmbedSequence", reuse=True, unique=True),
            layers.bow_encoder(ids, 4, 2, initializer=table), layers.bow_encoder(ids, 4, 2, False, table),
            layers.embedding_lookup_unique(tf.constant(data(4, 2)), ids)]
    return run(made), names(), [tensor.shape.as_list() for tensor in made[:2] + made[3:]]


def case_framework():
    framework, x = contrib.framework, tf.placeholder(tf.float32, [None, None], "x")
    made = [framework.reduce_sum_n([x, x * 2]), framework.with_shape([2, 1], x), framework.with_same_shape(x, -x),
            framework.remove_squeezable_dimensions(tf.constant(data(2, 1)), tf.constant([1, 2])),
            framework.smart_cond(True, lambda: x, lambda: -x), framework.argsort([3, 1, 2]),
            framework.assert_scalar_int(3), contrib.metrics.confusion_matrix([0, 1], [1, 1])]
    return (run(made, {x: data(2, 1)}), framework.nest.flatten_up_to([1, 2], [[1], 2]), framework.nest.is_sequence([]),
            [each.name for each in framework.get_placeholders(x.graph)], contrib.util.constant_value(tf.ones(2)))


def case_wrong_shapes_are_caught():
    x, caught = tf.placeholder(tf.float32), []
    for checked in contrib.framework.with_shape([2], x), contrib.framework.with_same_shape(tf.ones([3, 3]), x):
        try:
            run(checked, {x: data(3)})
        except tf.errors.InvalidArgumentError:
            caught.append(True)
    return caught


def case_checkpoint_readers():
    variable = tf.get_variable("v", initializer=data(2))
    if first_to_run("readers"):
        with tf.Session() as session:
            session.run(variable.initializer)
            tf.train.Saver().save(session, "readers/model")
    other = tf.get_variable("other", [2])
    contrib.framework.init_from_checkpoint(checkpoint_dir="readers", assignment_map={"v": other})
    return (contrib.framework.list_variables(checkpoint_dir="readers"), contrib.framework.load_variable("readers", "v:0"),
            contrib.framework.load_checkpoint(filepattern="readers").get_tensor("v"), run(other))


def case_data():
    numbers, pairs = Dataset.range(7), Dataset.zip((Dataset.range(5), {"a": Dataset.range(1, 6)}))
    old = contrib.data
    reducer = old.Reducer(lambda _: np.int64(0), lambda total, x: total + x, lambda total: total * 2)
    return [elements(dataset) for dataset in [
        numbers.apply(old.batch_and_drop_remainder(3)), numbers.apply(old.map_and_batch(lambda x: x * 2, 4)),
        numbers.map(lambda x: tf.range(x)).apply(old.padded_batch_and_drop_remainder(3, [None])),
        numbers.apply(old.sliding_window_batch(3, 2)), pairs.apply(old.sliding_window_batch(2, window_stride=2)),
        Dataset.zip({"a": numbers}).apply(old.sliding_window_batch(6)),
        numbers.apply(old.group_by_window(lambda x: x % 2, lambda _, part: part.batch(2), 2)),
        Dataset.range(3, 4).apply(old.sloppy_interleave(Dataset.range, 1)),
    ]], run(old.reduce_dataset(numbers, reducer))


def case_records():
    if first_to_run("records"):
        with tf.python_io.TFRecordWriter("records/a") as writer:
            for number in range(3):
                feature = tf.train.Feature(bytes_list=tf.train.BytesList(value=[np.int32([number]).tostring()]))
                writer.write(tf.train.Example(features=tf.train.Features(feature={"n": feature})).SerializeToString())
    batch = contrib.data.read_batch_features("records/a", 2, {"n": tf.FixedLenFeature([], tf.string)}, randomize_input=False)
    return [np.fromstring(each, np.int32) for each in run(batch)["n"]], np.int32([65]).tostring()


def case_lookup():
    lookup, words = contrib.lookup, tf.constant(["b", "z"])
    with open("words.txt", "w") as file:
        file.write("a\nb\n")
    table = lookup.HashTable(lookup.KeyValueTensorInitializer(["a", "b"], [5, 6]), -1, "shared", "table")
    return run([
        table.lookup(words), lookup.index_table_from_tensor(mapping=["a", "b"], num_oov_buckets=1).lookup(words),
        lookup.string_to_index(words, ["b"]), lookup.index_to_string(np.int64([0, 3]) + tf.zeros(2, tf.int64), ["a"]),
        lookup.string_to_index_table_from_file("words.txt").lookup(words),
        lookup.string_to_index_table_from_tensor(["z"], default_value=9).lookup(words),
    ]), table.init.type, table.resource_handle.op.get_attr("shared_name")


def case_contrib_summaries():
    folder = "contrib_events_old" if first_to_run("contrib_events_old") else "contrib_events_new"
    summary = contrib.summary
    tf.train.get_or_create_global_step()
    writer = summary.create_file_writer(folder)
    with writer.as_default(), summary.always_record_summaries(), tf.Session() as session:
        summary.scalar("loss", 2.0, step=3)
        session.run(tf.global_variables_initializer())
        summary.initialize()
        session.run(summary.all_summary_ops())
        session.run(summary.flush())
    (path,) = tf.gfile.Glob(folder + "/events*")
    return [(event.step, value.tag, value.simple_value) for event in tf.train.summary_iterator(path)
            for value in event.summary.value]


def case_eager_metrics_in_a_graph():
    mean, accuracy = contrib.eager.metrics.Mean("m"), contrib.eager.metrics.Accuracy()
    updates = [mean([1.0, 3.0], [1.0, 3.0]), accuracy([1, 2, 3], [1, 2, 0])]
    with tf.Session() as session:
        session.run([mean.init_variables(), accuracy.init_variables()])
        return session.run(updates), session.run([mean.result(), accuracy.result()])


def case_device_placement():
    strategy = contrib.training.GreedyLoadBalancingStrategy(2, contrib.training.byte_size_load_fn)
    with tf.device(tf.train.replica_device_setter(2, ps_strategy=strategy)):
        return [tf.Variable(tf.zeros(size)).device for size in (9, 1, 2, 7, 1)]


def case_basic_distributions():
    old = contrib.distributions
    normal = old.Normal(0.0, 2.0)
    return run([normal.sample(2, seed=1), old.kl_divergence(normal, old.Normal(1.0, 1.0)), old.Bernoulli(logits=1.0).probs])


def case_small_forwards():
    return run([contrib.signal.frame(tf.range(5), 3, 2), contrib.stateless.stateless_random_uniform([2], [1, 2]),
                contrib.nn.nth_element([3, 1, 2], 1)]), contrib.learn.ModeKeys.INFER, contrib.keras.layers.Dense is tf.keras.layers.Dense


def case_graph_editor():
    x = tf.constant(1.0, name="x")
    y = tf.square(x, name="y")
    return run(contrib.graph_editor.graph_replace(y, {x: tf.constant(3.0)}))


def case_probability():
    old, x = contrib.distributions, data(2)
    normal, diagonal = old.Normal(x, [1.0, 2.0]), old.MultivariateNormalDiag(x, [1.0, 2.0])
    parts = old.Categorical(probs=[0.3, 0.7])
    return run([
        diagonal.log_prob([0.0, 1.0]), old.kl_divergence(diagonal, old.MultivariateNormalDiag(-x, [1.0, 1.0])),
        old.MultivariateNormalDiag(x, None, 2.0).stddev(), old.MultivariateNormalDiag(x, [1.0, 2.0], [1.0, 3.0]).stddev(),
        old.MultivariateNormalDiagWithSoftplusScale(x, x).stddev(),
        old.bijectors.RealNVP(1, lambda first, size: (first * 2, first)).forward(x[None]),
        old.Independent(normal, 1).log_prob(x), old.Independent(old.Normal(data(3, 2), 1.0)).log_prob(x),
        old.MixtureSameFamily(parts, normal).log_prob(0.5),
        old.Mixture(parts, [old.Normal(0.0, 1.0), old.Normal(1.0, 2.0)]).log_prob(0.5),
        old.TransformedDistribution(old.Normal(0.0, 1.0), old.bijectors.Exp(), event_shape=[2]).log_prob([1.0, 2.0]),
        old.QuantizedDistribution(old.Normal(0.0, 2.0), low=-3.0).prob(1.0), old.Poisson(2.0).prob(1.0),
        [old.percentile(np.float32(range(size)), q, interpolation=how)
         for size in (4, 6) for q in (30.0, 50.0) for how in (None, "lower", "higher")],
    ])
