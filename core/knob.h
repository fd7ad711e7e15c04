#pragma once
#include <stdlib.h>
#define KNOB(name, usual) ({ static double knob_ = -12345; if (knob_ == -12345) { const char *e_ = getenv("K_" #name); knob_ = e_ ? atof(e_) : (usual); } knob_; })
