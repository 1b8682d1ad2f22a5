"""The names that mark a TensorFlow 1 graph program, which no renaming can bring to TensorFlow 2."""

from __future__ import annotations

import functools

from .index import canonical, name_rule
from .records import Renamed
from .tables import expand

# What a program needs, by the names that show it. A name stands for everything under it.
_NEEDS = {
    "graph mode": """
        Session InteractiveSession get_default_session placeholder placeholder_with_default sparse_placeholder
        sparse.placeholder ragged.placeholder get_{,local_}variable get_variable_scope variable_{,op_}scope
        make_template {global,local,trainable,model,moving_average,all}_variables
        {global_,local_,}variables_initializer initialize_{all_,local_,}variables initialize_all_tables
        tables_initializer report_uninitialized_variables assert_variables_initialized
        initializers.{global_variables,local_variables,variables,tables_initializer}
        get_collection get_collection_ref add_to_collection{,s} get_default_graph reset_default_graph
        FixedLengthRecordReader IdentityReader LMDBReader TextLineReader TFRecordReader WholeFileReader
        data.make_initializable_iterator data.Dataset.make_initializable_iterator
        data.Iterator.from_{structure,string_handle} keras.backend.{get,set}_session
        losses.{add_loss,get_losses,get_total_loss,get_regularization_loss,get_regularization_losses}
        metrics.{accuracy,auc,mean,mean_iou,mean_per_class_accuracy,mean_tensor,root_mean_squared_error}
        metrics.{precision,recall}{,_at_k,_at_top_k,_at_thresholds} metrics.average_precision_at_k
        metrics.{true,false}_{positives,negatives}{,_at_thresholds}
        metrics.mean_{cosine_distance,relative_error}
        summary.{FileWriter,FileWriterCache,merge,merge_all}
        saved_model.{Builder,builder,loader,simple_save,build_tensor_info,main_op} saved_model.utils
        train.{Adadelta,Adagrad,AdagradDA,Adam,Ftrl,GradientDescent,Momentum,RMSProp,SyncReplicas,}Optimizer
        train.Proximal{Adagrad,GradientDescent}Optimizer
        train.{Saver,Scaffold,Supervisor,SessionManager}
        train.{Monitored,MonitoredTraining,SingularMonitored}Session
        train.{import,export}_meta_graph train.{init_from_checkpoint,warm_start,replica_device_setter}
        train.{QueueRunner,queue_runner,add_queue_runner,start_queue_runners}
        train.{string_,slice_,range_,}input_producer train.{,maybe_}{,shuffle_}batch{,_join}
    """,
    "Keras 2 layers": """
        layers nn.rnn_cell nn.{,bidirectional_}dynamic_rnn nn.raw_rnn
        nn.static_{,bidirectional_,state_saving_}rnn feature_column.{input_layer,linear_model}
    """,
    "Estimator": "estimator",
    "tf.contrib": "contrib",
}


@functools.lru_cache(maxsize=None)
def graph_mode_names() -> dict[str, str]:
    return {name: need for need, patterns in _NEEDS.items() for name in expand(patterns)}


def legacy_need(name: str) -> str | None:
    """What a TensorFlow 1 program that uses this name needs from ``tfcompat.legacy``, in words, or None."""
    prefix = canonical(name)
    if prefix.startswith("tf.contrib.") and isinstance(name_rule(prefix), Renamed):
        return None
    names = graph_mode_names()
    while prefix and prefix not in names:
        prefix = prefix.rpartition(".")[0]
    return names.get(prefix)
