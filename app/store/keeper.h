/* With no server running, a command starts a keeper: a process that holds the store for as long as
 * any command is using it, and gives it up when `weir run` asks.
 *
 * So commands are always clients, and work alike with a server and without. Being apart from them,
 * the keeper is not harmed when one is killed or suspended, and keeps none from exiting. */
#ifndef WEIR_APP_KEEPER_H
#define WEIR_APP_KEEPER_H

#include <sys/types.h>
#include <weir/error.h>

/* Gives a socket connected to the new keeper, or -1. If another process has the store, the keeper
 * closes the socket and exits. The caller must have no other threads. */
int keeper_start(const char *data_path, pid_t *keeper, weir_error *error);

#endif
