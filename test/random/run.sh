#!/usr/bin/env bash
# usage: run.sh COMMAND...
# Runs the comparison. PoCL 6.0 leaves on a self-check of LLVM 18 that is meant for LLVM's own
# tests, and that ends the process for some valid kernels. Nothing can be compared then.
output=$("$@" 2>&1)
status=$?
if [[ $output == *"Instruction Combining did not reach a fixpoint"* ]]; then
    echo "skipped: this PoCL aborts in LLVM 18's check for a fixpoint"
    exit 77
fi
echo "$output"
exit $status
