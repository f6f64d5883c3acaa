/* The routes by which a kernel can be called. All must leave the same bytes in the buffers. */
#ifndef ROUTES_H
#define ROUTES_H

#include "guarded.h"
#include "plan.h"

typedef struct {
  const Launch *launch;
  void *library;
  /* As a subhandler takes them, but null for local arguments. */
  void *slots[MAX_ARGUMENTS];
} Call;

typedef struct {
  const char *name;
  void (*run)(const Call *call);
  Placement buffers;
  /* Whether values may lie at odd addresses. */
  int misaligns_values;
} Route;

/* Fails if there is none of that name. */
const Route *find_route(const char *name);

#endif
