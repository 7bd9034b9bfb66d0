package io.topn.engine.storage.encoding;

import io.topn.engine.storage.encoding.SymbolTable.Symbol;
import io.topn.memory.vector.BytesVector;
import io.topn.memory.vector.Order;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Learns a {@link SymbolTable} from a sample, and writes text in its codes. */
final class SymbolCompressor {
    private static final int ROUNDS = 5;
    private static final int SAMPLE_BYTES = 1 << 14;
    private static final int SAMPLE_BYTES_PER_VALUE = 512;
    private static final int SLOT_BITS = 12;

    /** While learning, a single byte counts as a symbol with this number plus its value. */
    private static final int FIRST_LITERAL = 256;

    private static final int NUMBERS = 2 * FIRST_LITERAL;

    private static final int NOTHING = SymbolTable.ESCAPE;
    private static final int MIN_PAIR_COUNT = 3;

    private final List<Symbol> symbols = new ArrayList<>();

    // A match is a length times 256 plus a code.
    private final char[] oneByteMatches = new char[1 << 8];
    private final char[] twoByteMatches = new char[1 << 16];

    /** Longer symbols, by a hash of their first three bytes. A symbol whose slot is taken is left out. */
    private final char[] longMatches = new char[1 << SLOT_BITS];

    private final long[] longWords = new long[1 << SLOT_BITS];

    private SymbolCompressor(List<Symbol> bestFirst) {
        Arrays.fill(oneByteMatches, (char) (1 << 8 | SymbolTable.ESCAPE));
        for (Symbol symbol : bestFirst) {
            if (symbols.size() < SymbolTable.ESCAPE) {
                add(symbol);
            }
        }
    }

    /** Each round compresses the sample, then keeps the symbols, and pairs of adjacent ones, that would cover most bytes. */
    static SymbolCompressor learn(BytesVector values) {
        List<byte[]> sample = sample(values);
        SymbolCompressor compressor = new SymbolCompressor(List.of());
        for (int round = 1; round <= ROUNDS; round++) {
            compressor = new SymbolCompressor(compressor.candidates(sample, round < ROUNDS));
        }
        return compressor;
    }

    SymbolTable table() {
        return new SymbolTable(symbols);
    }

    BytesVector compress(BytesVector values) {
        BytesVector.Builder compressed = new BytesVector.Builder(values.size());
        byte[] data = values.data();
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                compressed.addNull();
                continue;
            }
            byte[] target = compressed.room(2L * values.length(row));
            int used = compressed.offset();
            for (int at = values.start(row), end = values.end(row); at < end; ) {
                int match = match(data, at, end);
                target[used] = (byte) match;
                target[used + 1] = data[at];
                used += (match & 0xFF) == SymbolTable.ESCAPE ? 2 : 1;
                at += match >>> 8;
            }
            compressed.finishValue(used);
        }
        return compressed.build();
    }

    private void add(Symbol symbol) {
        char match = (char) (symbol.length() << 8 | symbols.size());
        int slot = slot(symbol.word());
        if (symbol.length() == 1) {
            oneByteMatches[(int) symbol.word()] = match;
        } else if (symbol.length() == 2 && twoByteMatches[(int) symbol.word()] == 0) {
            twoByteMatches[(int) symbol.word()] = match;
        } else if (symbol.length() > 2 && longMatches[slot] == 0) {
            longMatches[slot] = match;
            longWords[slot] = symbol.word();
        } else {
            return;
        }
        symbols.add(symbol);
    }

    /** The longest symbol at the start of {@code data[at, end)}, or the escape. */
    private int match(byte[] data, int at, int end) {
        long word = at + Long.BYTES <= data.length
                ? (long) SymbolTable.WORD.get(data, at)
                : Long.reverseBytes(Order.word(data, at, end));
        int slot = slot(word);
        int match = longMatches[slot];
        int length = match >>> 8;
        if (match != 0 && length <= end - at && (word ^ longWords[slot]) << (Long.SIZE - 8 * length) == 0) {
            return match;
        }
        match = twoByteMatches[(int) word & 0xFFFF];
        return match != 0 && end - at >= 2 ? match : oneByteMatches[(int) word & 0xFF];
    }

    private static int slot(long word) {
        return (((int) word << 8) * 0x9E3779B1) >>> (Integer.SIZE - SLOT_BITS);
    }

    private List<Symbol> candidates(List<byte[]> sample, boolean withPairs) {
        // A symbol alone is counted as a pair with NOTHING.
        char[] counts = new char[NUMBERS * NUMBERS];
        long[] ranked = new long[3 * (SAMPLE_BYTES + SAMPLE_BYTES_PER_VALUE)];
        int found = 0;
        for (byte[] text : sample) {
            for (int at = 0, previous = NOTHING; at < text.length; ) {
                int match = match(text, at, text.length);
                int literal = FIRST_LITERAL + (text[at] & 0xFF);
                int number = match >>> 8 == 1 ? literal : match & 0xFF;
                found = count(literal * NUMBERS + NOTHING, 1, counts, ranked, found);
                found = number == literal ? found : count(number * NUMBERS + NOTHING, 1, counts, ranked, found);
                found = withPairs && previous != NOTHING
                        ? count(previous * NUMBERS + number, MIN_PAIR_COUNT, counts, ranked, found)
                        : found;
                previous = match >>> 8 == Long.BYTES ? NOTHING : number;
                at += match >>> 8;
            }
        }
        for (int i = 0; i < found; i++) {
            int length = symbol((int) ranked[i]).length();
            // A byte without a code costs two, and breaks up its neighbours.
            ranked[i] |= ((long) counts[(int) ranked[i]] * (length == 1 ? 4 : length)) << Integer.SIZE;
        }
        Arrays.sort(ranked, 0, found);
        List<Symbol> best = new ArrayList<>();
        for (int i = found - 1; i >= Math.max(0, found - NUMBERS); i--) {
            best.add(symbol((int) ranked[i]));
        }
        return best;
    }

    /** Counts a pair, and lists it when it has been seen often enough. Returns how many are listed. */
    private static int count(int pair, int enough, char[] counts, long[] list, int listed) {
        list[listed] = pair;
        return ++counts[pair] == enough ? listed + 1 : listed;
    }

    private Symbol symbol(int pair) {
        return pair % NUMBERS == NOTHING
                ? single(pair / NUMBERS)
                : single(pair / NUMBERS).followedBy(single(pair % NUMBERS));
    }

    private Symbol single(int number) {
        return number < FIRST_LITERAL ? symbols.get(number) : new Symbol(number - FIRST_LITERAL, 1);
    }

    /** Values from all over the vector: stepping by a large prime visits each row once. */
    private static List<byte[]> sample(BytesVector values) {
        List<byte[]> sample = new ArrayList<>();
        for (int i = 0, bytes = 0; i < values.size() && bytes < SAMPLE_BYTES; i++) {
            int row = (int) (i * 2_654_435_761L % values.size());
            int length = Math.min(SAMPLE_BYTES_PER_VALUE, values.storedLength(row));
            sample.add(Arrays.copyOfRange(values.data(), values.start(row), values.start(row) + length));
            bytes += length;
        }
        return sample;
    }
}
