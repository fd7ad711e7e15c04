/* Where a study stands, as JSON. */
#pragma once

#include "sessions/store/leases.h"
#include "ui/present/json.h"

/* Fills an open object. The leases are leases_list()'s. */
void json_put_status(JsonWriter *json, const Session *session, const Lease *leases, int count);
