#pragma once

#include "ui/present/wording.h"
#include "ui/tui/theme.h"
