# The core on its own, under clang's sanitizers. See docs/development.md.
ROOT := ../..
OUT := $(ROOT)/build/native
CXX := clang++
CXXFLAGS := -std=c++17 -O1 -g1 -Wall -Wextra -Werror -MMD -I$(ROOT)/cpp -D_GLIBCXX_ASSERTIONS
ADDRESS := -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ ?= -seed=1 -runs=100000

SOURCES := $(shell cd $(ROOT) && find cpp/core -name '*.cpp') tests/native/exercise.cpp
objects = $(patsubst %.cpp,$(OUT)/$(1)/%.o,$(SOURCES) tests/native/$(2).cpp)

.PHONY: all threads leaks fuzz fuzz-text
all: threads leaks fuzz fuzz-text

# Clang 14's runtimes need an address space that newer kernels randomise too widely.
threads: $(OUT)/thread/stress
	setarch -R $< 300

leaks: $(OUT)/address/stress
	mkdir -p $(OUT)/corpus
	setarch -R $< 1000 $(OUT)/corpus

# A file is at most 50 kB here, so any large allocation is out of proportion to it.
fuzz: $(OUT)/address/fuzz leaks
	setarch -R $< $(FUZZ) -max_len=50000 -malloc_limit_mb=64 -timeout=20 -verbosity=0 -print_funcs=0 \
		-print_final_stats=1 -artifact_prefix=$(OUT)/ $(OUT)/corpus $(wildcard ../fixtures/format-*)

fuzz-text: $(OUT)/address/fuzz-text
	mkdir -p $(OUT)/text-corpus
	setarch -R $< $(FUZZ) -max_len=512 -dict=text.dict -timeout=20 -verbosity=0 -print_funcs=0 \
		-print_final_stats=1 -artifact_prefix=$(OUT)/ $(OUT)/text-corpus

$(OUT)/thread/stress: $(call objects,thread,stress)
	$(CXX) -fsanitize=thread $^ -o $@

$(OUT)/address/stress: $(call objects,address,stress)
	$(CXX) $(ADDRESS) $^ -o $@

$(OUT)/address/fuzz: $(call objects,address,fuzz_model_file)
	$(CXX) $(ADDRESS) -fsanitize=fuzzer $^ -o $@

$(OUT)/address/fuzz-text: $(call objects,address,fuzz_text)
	$(CXX) $(ADDRESS) -fsanitize=fuzzer $^ -o $@

$(OUT)/thread/%.o: $(ROOT)/%.cpp
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -fsanitize=thread -c $< -o $@

$(OUT)/address/%.o: $(ROOT)/%.cpp
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(ADDRESS) -fsanitize=fuzzer-no-link -c $< -o $@

-include $(shell find $(OUT) -name '*.d' 2>/dev/null)
