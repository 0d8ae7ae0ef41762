#include "recording.h"

typedef struct recorder_config {
    recording *target;
} recorder_config;

static bool configure(weir_setup *setup, void *config, weir_error *error) {
    (void)error;
    ((recorder_config *)config)->target = (recording *)weir_setup_type(setup);
    return true;
}

static bool add_output(output_batch *batch, weir_harness_output *output, weir_error *error) {
    output->body = weir_arena_copy(&batch->bodies, weir_blob_span(output->envelope.body));
    weir_buffer_format(&batch->terminals, "%s%s", batch->outputs.length > 0 ? " " : "",
                       output->terminal);
    if (!output->body || batch->terminals.failed) {
        return weir_fail_memory(error);
    }
    weir_buffer_append(&batch->outputs, output, sizeof *output);
    return weir_buffer_check(&batch->outputs, error);
}

static bool record(weir_context *context, const void *config, weir_message *message,
                   weir_error *error) {
    recording *self = ((const recorder_config *)config)->target;
    const weir_error *caught = weir_context_caught(context);
    weir_harness_output output = {.terminal = weir_context_name(context)};
    if (!weir_message_save(message, &output.envelope, error)) {
        return false;
    }
    pthread_mutex_lock(&self->lock);
    bool ok = add_output(&self->arriving, &output, error);
    if (caught) {
        self->arriving.error = *caught;
    }
    pthread_mutex_unlock(&self->lock);
    if (!ok) {
        weir_envelope_release(&output.envelope);
    }
    return ok;
}

void recording_init(recording *self) {
    *self = (recording){
        .recorder.abi = WEIR_NODE_ABI,
        .recorder.name = "Recorder",
        .recorder.config_size = sizeof(recorder_config),
        .recorder.configure = configure,
        .recorder.process = record,
    };
    pthread_mutex_init(&self->lock, NULL);
}

static void free_batch(output_batch *batch) {
    weir_harness_output *outputs = (weir_harness_output *)batch->outputs.data;
    for (size_t i = 0; i < batch->outputs.length / sizeof *outputs; i++) {
        weir_envelope_release(&outputs[i].envelope);
    }
    weir_buffer_free(&batch->outputs);
    weir_buffer_free(&batch->terminals);
    weir_arena_free(&batch->bodies);
}

void recording_destroy(recording *self) {
    free_batch(&self->arriving);
    free_batch(&self->taken);
    pthread_mutex_destroy(&self->lock);
}

weir_harness_result recording_take(recording *self) {
    free_batch(&self->taken);
    pthread_mutex_lock(&self->lock);
    self->taken = self->arriving;
    self->arriving = (output_batch){0};
    pthread_mutex_unlock(&self->lock);

    const weir_harness_output *outputs = (const weir_harness_output *)self->taken.outputs.data;
    size_t count = self->taken.outputs.length / sizeof *outputs;
    return (weir_harness_result){
        .terminals = weir_buffer_text(&self->taken.terminals),
        .body = count > 0 ? outputs[0].body : "",
        .error = self->taken.error,
        .outputs = outputs,
        .output_count = count,
    };
}
