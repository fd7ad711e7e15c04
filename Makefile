# `make` builds build/cairn, the library and the Python package. share/doc/development.md lists the
# other targets.

VERSION := 0.1.0
# Rises when a program that was linked to the library would no longer work.
SONAME := libcairn.so.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
MAKEFLAGS += --no-builtin-rules
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

BUILD_PACKAGES := gcc libc6-dev pkgconf libncurses-dev libtermkey-dev libopenblas-pthread-dev \
	libsqlite3-dev libjansson-dev libcsv-dev libmuparser-dev libunistring-dev \
	liblapacke-dev libzip-dev libexpat1-dev libpcre2-dev lowdown
TEST_PACKAGES := libcriterion-dev tmux sqlite3 procps locales
# OpenBLAS comes first because most symbols looked up at start-up are its own. libzip is not here
# because it is loaded on first use.
LIBRARIES := openblas muparser sqlite3 ncursesw termkey jansson expat libpcre2-8

# Asked once, on first use: the packages may not be there when this file is read.
library_flags = $(eval library_flags := \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(LIBRARIES))))$(library_flags)
# One set of objects serves the program and the shared libraries.
SOURCE_FLAGS = -std=gnu11 -I. -D_GNU_SOURCE -DCAIRN_VERSION='"$(VERSION)"' $(library_flags) \
	-fPIC -fno-semantic-interposition \
	-pthread -fopenmp-simd -fno-math-errno -fno-trapping-math -ffp-contract=fast \
	-Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers
ifneq ($(findstring gcc version,$(shell $(CC) -v 2>&1)),)
SOURCE_FLAGS_CC := -Wno-format-truncation
else
# clang leaves scalar the marked loops that call the maths library, and would say so.
SOURCE_FLAGS_CC := -Wno-pass-failed -Wno-format-zero-length
endif
LDLIBS = $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lunistring -lm -ldl -pthread
COMPILE = $(CC) $(SOURCE_FLAGS) $(SOURCE_FLAGS_CC) $(CPPFLAGS) $(CFLAGS) $(EXTRA_FLAGS)
LINK = $(CC) $(CFLAGS) $(EXTRA_FLAGS) $(LDFLAGS) -Wl,--as-needed

comma := ,
sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
ARCHIVE := $(BUILD)/libcairn.a
START_SOURCE := models/support/workers_start.c
ARCHIVE_SOURCES := $(filter-out $(START_SOURCE) ui/main.c ui/generate/% ui/library/%, \
	$(call sources_in,models core sessions ui))
# What every program links.
COMMON := $(call objects_of,$(START_SOURCE)) $(ARCHIVE)
TEST_SOURCES := $(call sources_in,$(addprefix tests/,support models core sessions ui e2e))
BENCH_SOURCES := $(call sources_in,tests/bench)
# Programs that see only what is installed: the header and the shared library.
HOST_SOURCES := share/examples/minimize.c tests/library/host.c
HOSTS := $(BUILD)/examples/minimize $(BUILD)/tools/host
EXAMPLES := $(filter-out $(HOSTS), \
	$(patsubst share/examples/%.c,$(BUILD)/examples/%,$(call sources_in,share/examples)))
TOOLS := $(patsubst tests/tools/%.c,$(BUILD)/tools/%,$(call sources_in,tests/tools))
FUZZERS := $(patsubst tests/fuzz/%.c,%,$(call sources_in,tests/fuzz))
GENERATED := $(addprefix $(BUILD)/share/,man/cairn.1 man/cairn.3 man/cairn.5)
PYTHON_SOURCES := $(wildcard ui/python/cairn/*.py) ui/python/cairn/py.typed
PYTHON_PACKAGE := $(patsubst ui/%,$(BUILD)/%,$(PYTHON_SOURCES) ui/python/cairn/$(SONAME))
C_FILES = $(shell find models core sessions ui tests share -name '*.[ch]')

.PHONY: all run check-packages install uninstall dist deb wheel test test-programs test-sanitized \
	test-threads test-python test-train fuzz bench lint format clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/cairn $(BUILD)/libcairn.so $(BUILD)/cairn.h $(PYTHON_PACKAGE) $(GENERATED)

check-packages:
	@.ci/packages check $(BUILD_PACKAGES)

run:
	@.ci/packages install $(BUILD_PACKAGES)
	@$(MAKE) --no-print-directory $(BUILD)/cairn
	@$(BUILD)/cairn $(ARGS)

# Touched only when the flags or the version change.
$(BUILD)/flags: Makefile | check-packages
	@mkdir -p $(@D)
	@echo $(SOURCE_FLAGS) | cmp -s - $@ || echo $(SOURCE_FLAGS) >$@

$(BUILD)/obj/%.o: %.c $(BUILD)/flags | check-packages
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/obj/models/nn/shipped.o: $(wildcard share/weights/*.safetensors)

$(ARCHIVE): $(call objects_of,$(ARCHIVE_SOURCES))
	@rm -f $@
	@$(AR) qcsT $@ $^

$(BUILD)/cairn: $(call objects_of,ui/main.c) $(COMMON)
	@echo "LD $@"
	@$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/examples/%: $(BUILD)/obj/share/examples/%.o
	@mkdir -p $(@D)
	@$(LINK) $^ -lm -o $@

# The library and the Python package

# ui/library/private_blas.h says why OpenBLAS is linked in. The workers outlive any dlclose().
$(BUILD)/libcairn.so.$(VERSION): $(call objects_of,$(call sources_in,ui/library)) $(ARCHIVE) \
		ui/library/cairn.map
	@echo "LD $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME),--version-script=ui/library/cairn.map \
		-Wl,-z,nodelete,--wrap=getenv $(filter %.o %.a,$^) \
		$(patsubst -lopenblas,-l:libopenblas.a -l:libgfortran.so.5,$(LDLIBS)) -o $@

$(BUILD)/libcairn.so: $(BUILD)/libcairn.so.$(VERSION)
	@ln -sf $(<F) $(@D)/$(SONAME)
	@ln -sf $(SONAME) $@

$(BUILD)/cairn.h: ui/library/cairn.h
	@install -D -m 644 $< $@

$(BUILD)/python/cairn/$(SONAME): $(BUILD)/libcairn.so
	@mkdir -p $(@D)
	@ln -sf ../../$(SONAME) $@

$(BUILD)/python/%: ui/python/%
	@install -D -m 644 $< $@

$(call objects_of,$(HOST_SOURCES)) $(HOST_SOURCES:%.c=$(BUILD)/tidy/%.ok): \
	private SOURCE_FLAGS += -Iui/library
$(BUILD)/examples/minimize: $(BUILD)/obj/share/examples/minimize.o
$(BUILD)/tools/host: $(BUILD)/obj/tests/library/host.o
$(HOSTS): | $(BUILD)/libcairn.so
	@mkdir -p $(@D)
	@$(LINK) $^ -L$(BUILD) -lcairn -Wl,-rpath,'$$ORIGIN/..' -lm -pthread -o $@

# The man pages

$(BUILD)/generate: $(call objects_of,$(call sources_in,ui/generate)) $(COMMON)
	@$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/share/%: share/%.in $(BUILD)/generate
	@mkdir -p $(@D)
	@$(BUILD)/generate <$< >$@

# The library's page and the file format's are the manual's, with the title made the NAME section.
$(BUILD)/share/man/cairn.3.md: share/doc/library.md
$(BUILD)/share/man/cairn.5.md: share/doc/format.md
$(BUILD)/share/man/cairn.3.md $(BUILD)/share/man/cairn.5.md:
	@mkdir -p $(@D)
	@sed -e '1s/^# \(.*\)/# NAME\n\ncairn - \l\1\n\n# DESCRIPTION/' \
		-e '$$s/$$/\n\n# SEE ALSO\n\n**cairn**(1)$(if $(findstring .5.,$(@F)),$(comma) **sqlite3**(1))/' \
		$^ >$@

$(GENERATED): %: %.md | check-packages
	@lowdown -s -Tman --out-no-smarty --parse-no-super --parse-no-metadata -M title=CAIRN \
		-M section=$(subst .,,$(suffix $@)) -M source='cairn $(VERSION)' $< | \
		sed -e '/^\.TH/a .nr HY 0\n.nh\n.ad l' -e '/^\.EX/,/^\.EE/s/\([^\\]\)-/\1\\-/g' >$@

# Installing

ROOT = $(DESTDIR)$(PREFIX)
# Each file's source and its place under PREFIX. Debian's own zsh has vendor-completions.
ZSH_FOLDER = share/zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)
# Where python3 looks under PREFIX, or where it would in an environment of its own.
PYTHON_FOLDER = $(eval PYTHON_FOLDER := $(or \
	$(shell python3 ui/python/folder.py $(PREFIX) 2>/dev/null),lib/python3/dist-packages))$(PYTHON_FOLDER)
INSTALLED = $(BUILD)/cairn:bin/cairn \
	$(BUILD)/libcairn.so.$(VERSION):lib/libcairn.so.$(VERSION) \
	$(BUILD)/cairn.h:include/cairn.h \
	$(foreach file,$(PYTHON_SOURCES),$(file):$(file:ui/python/%=$(PYTHON_FOLDER)/%)) \
	$(BUILD)/share/man/cairn.3:share/man/man3/cairn.3 \
	$(BUILD)/share/man/cairn.1:share/man/man1/cairn.1 \
	$(BUILD)/share/man/cairn.5:share/man/man5/cairn.5 \
	share/completions/cairn.bash:share/bash-completion/completions/cairn \
	share/completions/cairn.zsh:$(ZSH_FOLDER)/_cairn \
	$(foreach file,$(wildcard CHANGELOG.md share/doc/*.*),$(file):share/doc/cairn/$(notdir $(file))) \
	$(foreach file,$(wildcard share/examples/*.*),$(file):$(file:share/%=share/doc/cairn/%))

# Likewise for links, whose targets are under PREFIX too.
LINKED = lib/libcairn.so.$(VERSION):lib/$(SONAME) lib/$(SONAME):lib/libcairn.so \
	lib/$(SONAME):$(PYTHON_FOLDER)/cairn/$(SONAME)
PC_FILE := lib/pkgconfig/cairn.pc
REFRESH_LOADER = [ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || ldconfig || true

install: all
	@set -e; umask 022; for pair in $(INSTALLED); do \
		case $$pair in *:bin/*) mode=755 ;; *) mode=644 ;; esac; \
		install -D -m $$mode "$${pair%:*}" "$(ROOT)/$${pair#*:}"; \
	done; for pair in $(LINKED); do \
		link=$${pair#*:}; \
		ln -sf "$$(realpath -ms --relative-to="/$${link%/*}" "/$${pair%:*}")" "$(ROOT)/$$link"; \
	done
	@sed 's|@prefix@|$(PREFIX)|; s|@version@|$(VERSION)|' ui/library/cairn.pc.in | \
		install -D -m 644 /dev/stdin "$(ROOT)/$(PC_FILE)"
	@$(REFRESH_LOADER)
	@echo "Installed $(ROOT)/bin/cairn, libcairn, and the Python package in $(ROOT)/$(PYTHON_FOLDER)"

uninstall:
	@set -e; for pair in $(INSTALLED) $(LINKED) $(PC_FILE); do rm -f "$(ROOT)/$${pair#*:}"; done
	@rm -rf "$(ROOT)/$(PYTHON_FOLDER)/cairn/__pycache__"
	@rmdir "$(ROOT)/$(PYTHON_FOLDER)/cairn" "$(ROOT)/share/doc/cairn/examples" \
		"$(ROOT)/share/doc/cairn" 2>/dev/null || true
	@$(REFRESH_LOADER)

wheel: $(PYTHON_PACKAGE)
	@ui/python/wheel $(BUILD) $(VERSION)

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=cairn-$(VERSION)/ -o $(BUILD)/cairn-$(VERSION).tar.gz HEAD

deb:
	@.ci/packages install $(BUILD_PACKAGES) dpkg-dev
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory install PREFIX=/usr PYTHON_FOLDER=lib/python3/dist-packages \
		DESTDIR=$(abspath $(BUILD))/deb/debian/cairn
	@share/debian/pack $(BUILD)/deb $(VERSION) $(BUILD)

# Tests

$(BUILD)/tools/%: $(BUILD)/obj/tests/tools/%.o $(COMMON)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/cairn-tests: $(call objects_of,$(TEST_SOURCES)) $(COMMON)
	@$(LINK) $^ $(LDLIBS) -lcriterion -o $@

test-programs: $(BUILD)/cairn $(GENERATED) $(BUILD)/cairn-tests $(EXAMPLES) $(TOOLS)

# ONLY='suite/*' picks tests.
test:
	@.ci/packages install $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory all test-programs $(HOSTS)
	@$(if $(ONLY),,CAIRN_BUILD=$(abspath $(BUILD)) HOST_CC='$(LINK)' tests/library/run)
	@CAIRN_BUILD=$(abspath $(BUILD)) $(BUILD)/cairn-tests $(if $(ONLY),--filter '$(ONLY)')

# Without abort_on_error, Criterion prints a leak and still exits 0.
test-sanitized:
	@ASAN_OPTIONS=abort_on_error=1 $(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitized \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

$(BUILD)/cairn-threads: $(call objects_of,$(call sources_in,tests/threads)) $(COMMON)
	@$(LINK) $^ $(LDLIBS) -o $@

# gcc 12's ThreadSanitizer cannot start under the wider address randomisation of newer kernels.
test-threads:
	@.ci/packages install $(BUILD_PACKAGES)
	@$(MAKE) --no-print-directory $(BUILD)/threads/cairn-threads BUILD=$(BUILD)/threads \
		CFLAGS='-O1 -g -fsanitize=thread'
	@TSAN_OPTIONS=halt_on_error=1 $(shell setarch -R true 2>/dev/null && echo setarch -R) \
		$(BUILD)/threads/cairn-threads

test-python:
	@.ci/packages install $(BUILD_PACKAGES) $(TEST_PACKAGES) python3-numpy
	@$(MAKE) --no-print-directory all wheel
	@CAIRN_BUILD=$(abspath $(BUILD)) tests/python/run

test-train:
	@.ci/packages install $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory test-programs
	@CAIRN_BUILD=$(abspath $(BUILD)) tests/train/run

$(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(COMMON)
	@$(LINK) -fsanitize=fuzzer $^ $(LDLIBS) -o $@

# ONLY='name ...' picks fuzzers, and each runs for FUZZ_SECONDS.
FUZZ_SECONDS ?= 40
fuzz:
	@.ci/packages install $(BUILD_PACKAGES) clang libclang-rt-dev
	@$(MAKE) --no-print-directory $(FUZZERS:%=$(BUILD)/fuzz/fuzz-%) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	@set -e; for name in $(or $(ONLY),$(FUZZERS)); do \
		mkdir -p $(BUILD)/fuzz/corpus/$$name; \
		$(BUILD)/fuzz/fuzz-$$name -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=2000 \
			-verbosity=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/fuzz/$$name- \
			$(BUILD)/fuzz/corpus/$$name tests/fuzz/seeds/$$name; \
	done

# Benchmarks

$(BUILD)/cairn-bench: $(call objects_of,$(BENCH_SOURCES)) $(COMMON)
	@$(LINK) $^ $(LDLIBS) -o $@

COCO := $(wildcard $(DATA)/coco/coco.c)
$(BUILD)/libcoco.so: $(COCO)
	@mkdir -p $(@D)
	@$(CC) -O1 -w -shared -fPIC $(DATA)/coco/coco.c -lm -o $@

# ONLY='name ...' picks benchmarks; DATA=dir holds the public tables and curves.
bench: $(BUILD)/cairn $(TOOLS) $(BUILD)/cairn-bench $(if $(COCO),$(BUILD)/libcoco.so)
	@CAIRN_BUILD=$(abspath $(BUILD)) DATA='$(DATA)' $(BUILD)/cairn-bench $(ONLY)

# Linters

$(BUILD)/tidy/%.ok: %.c $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
	@.ci/includes
	@clang-format --dry-run --Werror $(C_FILES)

format:
	@clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
