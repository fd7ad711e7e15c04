# `make` builds build/cairn. share/doc/development.md lists the other targets.

VERSION := 0.1.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
MAKEFLAGS += --no-builtin-rules
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

BUILD_PACKAGES := gcc libc6-dev pkgconf libncurses-dev libtermkey-dev libopenblas-pthread-dev \
	libsqlite3-dev libjansson-dev libcsv-dev libmuparser-dev libuchardet-dev libunistring-dev
TEST_PACKAGES := libcriterion-dev tmux sqlite3 procps
LIBRARIES := ncursesw termkey openblas sqlite3 jansson muparser uchardet

# Asked once, on first use: the packages may not be there when this file is read.
library_flags = $(eval library_flags := \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(LIBRARIES))))$(library_flags)
SOURCE_FLAGS = -std=gnu11 -I. -D_GNU_SOURCE -DCAIRN_VERSION='"$(VERSION)"' $(library_flags) \
	-pthread -fopenmp-simd -fno-math-errno -fno-trapping-math -ffp-contract=fast \
	-Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers
ifneq ($(findstring gcc version,$(shell $(CC) -v 2>&1)),)
SOURCE_FLAGS_CC := -Wno-format-truncation
endif
LDLIBS = $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lunistring -lm -pthread
COMPILE = $(CC) $(SOURCE_FLAGS) $(SOURCE_FLAGS_CC) $(CPPFLAGS) $(CFLAGS) $(EXTRA_FLAGS)
LINK = $(CC) $(CFLAGS) $(EXTRA_FLAGS) $(LDFLAGS) -Wl,--as-needed

sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIBRARY := $(BUILD)/libcairn.a
LIBRARY_SOURCES := $(filter-out ui/main.c,$(call sources_in,models core sessions ui))
TEST_SOURCES := $(call sources_in,$(addprefix tests/,support models core sessions ui e2e))
BENCH_SOURCES := $(call sources_in,tests/bench)
EXAMPLES := $(patsubst share/examples/%.c,$(BUILD)/examples/%,$(call sources_in,share/examples))
TOOLS := $(patsubst tests/tools/%.c,$(BUILD)/tools/%,$(call sources_in,tests/tools))
C_FILES = $(shell find models core sessions ui tests share -name '*.[ch]')

.PHONY: all run test test-programs test-sanitized test-train bench lint format clean check-packages
.SECONDARY:

all: $(BUILD)/cairn

check-packages:
	@.ci/packages check $(BUILD_PACKAGES)

run:
	@.ci/packages install $(BUILD_PACKAGES)
	@$(MAKE) --no-print-directory all
	@$(BUILD)/cairn $(ARGS)

$(BUILD)/obj/%.o: %.c | check-packages
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/obj/models/nn/shipped.o: $(wildcard share/weights/*.safetensors)

$(LIBRARY): $(call objects_of,$(LIBRARY_SOURCES))
	@rm -f $@
	@$(AR) qcsT $@ $^

$(BUILD)/cairn: $(call objects_of,ui/main.c) $(LIBRARY)
	@echo "LD $@"
	@$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/examples/%: $(BUILD)/obj/share/examples/%.o
	@mkdir -p $(@D)
	@$(LINK) $^ -lm -o $@

# Tests

$(BUILD)/tools/%: $(BUILD)/obj/tests/tools/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/cairn-tests: $(call objects_of,$(TEST_SOURCES)) $(LIBRARY)
	@$(LINK) $^ $(LDLIBS) -lcriterion -o $@

test-programs: $(BUILD)/cairn $(BUILD)/cairn-tests $(EXAMPLES) $(TOOLS)

# ONLY='suite/*' picks tests.
test:
	@.ci/packages install $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory test-programs
	@CAIRN_BUILD=$(abspath $(BUILD)) $(BUILD)/cairn-tests $(if $(ONLY),--filter '$(ONLY)')

# Without abort_on_error, Criterion prints a leak and still exits 0.
test-sanitized:
	@ASAN_OPTIONS=abort_on_error=1 $(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitized \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

test-train:
	@.ci/packages install $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory test-programs
	@CAIRN_BUILD=$(abspath $(BUILD)) tests/train/run

# Benchmarks

$(BUILD)/cairn-bench: $(call objects_of,$(BENCH_SOURCES)) $(LIBRARY)
	@$(LINK) $^ $(LDLIBS) -o $@

# ONLY='name ...' picks benchmarks; DATA=dir holds the public tables and curves.
bench: $(BUILD)/cairn $(BUILD)/cairn-bench
	@CAIRN_BUILD=$(abspath $(BUILD)) DATA='$(DATA)' $(BUILD)/cairn-bench $(ONLY)

# Linters

$(BUILD)/tidy/%.ok: %.c $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
	@clang-format --dry-run --Werror $(C_FILES)

format:
	@clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
