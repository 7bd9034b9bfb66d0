package io.topn.memory.vector;

/**
 * Sorts long keys that carry an int each, by their highest differing bits first. Buckets outside the wanted window are
 * left unsorted. No input makes it slower than linear, and it compares too little to suffer from mispredicted branches.
 */
final class PairSorter {
    private static final int INSERTION_SORT_MAX = 24;
    private static final int MAX_DIGIT_BITS = 11;
    private static final int CHECKPOINT_SIZE = 512;

    private final RowSorter.Terms terms;
    private final long[] keys;
    private final int[] payloads;
    private final int windowFrom;
    private final int windowTo;
    private final long[] spareKeys;
    private final int[] sparePayloads;

    private PairSorter(long[] keys, int[] payloads, int size, int windowFrom, int windowTo, RowSorter.Terms terms) {
        this.keys = keys;
        this.terms = terms;
        this.payloads = payloads;
        this.windowFrom = windowFrom;
        this.windowTo = windowTo;
        this.spareKeys = new long[size];
        this.sparePayloads = new int[size];
    }

    static void sort(
            long[] keys, int[] payloads, int from, int to, int windowFrom, int windowTo, RowSorter.Terms terms) {
        if (to - from <= INSERTION_SORT_MAX) {
            insertionSort(keys, payloads, from, to);
        } else if (!isSorted(keys, from, to)) {
            new PairSorter(keys, payloads, to - from, windowFrom, windowTo, terms).distribute(from, to);
        }
    }

    private void distribute(int from, int to) {
        long min = keys[from];
        long max = min;
        for (int i = from + 1; i < to; i++) {
            min = keys[i] < min ? keys[i] : min;
            max = keys[i] > max ? keys[i] : max;
        }
        if (min == max) {
            return;
        }
        int size = to - from;
        if (size >= CHECKPOINT_SIZE) {
            terms.checkpoint();
        }
        int digitBits = Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(size));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - digitBits);
        int[] ends = new int[(int) ((max - min) >>> shift) + 2];
        for (int i = from; i < to; i++) {
            ends[(int) ((keys[i] - min) >>> shift) + 1]++;
        }
        for (int bucket = 1; bucket < ends.length; bucket++) {
            ends[bucket] += ends[bucket - 1];
        }
        for (int i = from; i < to; i++) {
            int target = ends[(int) ((keys[i] - min) >>> shift)]++;
            spareKeys[target] = keys[i];
            sparePayloads[target] = payloads[i];
        }
        System.arraycopy(spareKeys, 0, keys, from, size);
        System.arraycopy(sparePayloads, 0, payloads, from, size);
        for (int bucket = 0, start = from; shift > 0 && start < Math.min(to, windowTo); bucket++) {
            int end = from + ends[bucket];
            if (end > windowFrom && end - start > INSERTION_SORT_MAX) {
                distribute(start, end);
            } else if (end > windowFrom) {
                insertionSort(keys, payloads, start, end);
            }
            start = end;
        }
    }

    private static boolean isSorted(long[] keys, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (keys[i] < keys[i - 1]) {
                return false;
            }
        }
        return true;
    }

    private static void insertionSort(long[] keys, int[] payloads, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long key = keys[i];
            int payload = payloads[i];
            int at = i;
            for (; at > from && keys[at - 1] > key; at--) {
                keys[at] = keys[at - 1];
                payloads[at] = payloads[at - 1];
            }
            keys[at] = key;
            payloads[at] = payload;
        }
    }
}
