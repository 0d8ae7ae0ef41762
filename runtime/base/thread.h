#include <weir/host/thread.h>
