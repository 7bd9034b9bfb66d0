package io.topn.engine.expression;

import static io.topn.engine.expression.ScalarFunction.fallible;
import static io.topn.engine.expression.ScalarFunction.total;
import static io.topn.engine.type.Type.BIGINT;
import static io.topn.engine.type.Type.BOOLEAN;
import static io.topn.engine.type.Type.BYTEA;
import static io.topn.engine.type.Type.INTEGER;
import static io.topn.engine.type.Type.TEXT;

import io.topn.engine.error.SqlState;
import io.topn.engine.type.Type;
import io.topn.memory.kernel.Kernels;
import io.topn.memory.vector.BytesVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Functions of text, which count characters from 1 and work on the UTF-8 bytes where they can. */
final class TextFunctions {
    private static final int MAX_BYTES = 256 << 20;
    private static final ScalarFunction JOIN = total("||", args -> args.bytes(args::concatenate));
    private static final ScalarFunction CONCAT = total("concat", JOIN.kernel()).seeingNulls();
    private static final ScalarFunction CONCAT_WS = total(
                    "concat_ws",
                    args -> args.objects(row -> args.isNull(0, row)
                            ? null
                            : IntStream.range(1, args.count())
                                    .filter(i -> !args.isNull(i, row))
                                    .mapToObj(i -> args.getString(i, row))
                                    .collect(Collectors.joining(args.getString(0, row)))))
            .seeingNulls();

    private TextFunctions() {}

    static void register(FunctionRegistry registry) {
        registry.add("||", arguments -> {
            if (arguments.size() == 2
                    && arguments.stream().anyMatch(each -> each.type().equals(BYTEA))
                    && arguments.stream().allMatch(each -> Coercions.isImplicit(each.type(), BYTEA))) {
                return new Call(JOIN, Coercions.unify(arguments, "||"), BYTEA);
            }
            return arguments.size() == 2 && arguments.stream().anyMatch(each -> Coercions.isImplicit(each.type(), TEXT))
                    ? ofTexts(JOIN, arguments)
                    : null;
        });
        registry.add("concat", arguments -> arguments.isEmpty() ? null : ofTexts(CONCAT, arguments));
        registry.add("concat_ws", arguments -> arguments.size() < 2 ? null : ofTexts(CONCAT_WS, arguments));
        registry.add(total("lower", args -> Utf8.changeCase(args.bytesOf(0), false)), TEXT, TEXT);
        registry.add(total("upper", args -> Utf8.changeCase(args.bytesOf(0), true)), TEXT, TEXT);
        registry.alias("lower", "lcase");
        registry.alias("upper", "ucase");
        registerMeasures(registry);
        registerParts(registry);
        registerRewrites(registry);
    }

    private static Expression ofTexts(ScalarFunction function, List<Expression> arguments) {
        return new Call(
                function,
                arguments.stream()
                        .map(argument -> Coercions.toFormOf(argument, TEXT))
                        .toList(),
                TEXT);
    }

    private static void registerMeasures(FunctionRegistry registry) {
        ScalarFunction.Kernel bytes = args -> args.longs(row -> args.end(0, row) - args.start(0, row));
        registry.add(total("length", args -> args.longs(row -> length(args, row))), INTEGER, TEXT);
        registry.add(total("length", bytes), INTEGER, BYTEA);
        registry.add(total("octet_length", bytes), INTEGER, TEXT);
        registry.add(total("octet_length", bytes), INTEGER, BYTEA);
        registry.alias("length", "char_length", "character_length");
        registry.add(
                total(
                        "ascii",
                        args -> args.longs(row ->
                                args.getString(0, row).codePoints().findFirst().orElse(0))),
                INTEGER,
                TEXT);
        registry.add(
                total("strpos", args -> {
                    IntFunction<byte[]> needles =
                            args.derived(row -> args.bytesOf(1).get(args.at(1, row)), 1);
                    return args.longs(row -> {
                        int at = Kernels.get()
                                .indexOf(args.data(0), args.start(0, row), args.end(0, row), needles.apply(row));
                        return at < 0 ? 0 : 1 + Utf8.count(args.data(0), args.start(0, row), at);
                    });
                }),
                INTEGER,
                TEXT,
                TEXT);
        registry.alias("strpos", "instr");
        registry.add(
                "locate",
                arguments -> arguments.size() != 2
                        ? null
                        : ExpressionBuilder.call("strpos", List.of(arguments.get(1), arguments.get(0))));
        registry.add(
                total("starts_with", args -> args.booleans(row -> occursAt(args, row, args.start(0, row)))),
                BOOLEAN,
                TEXT,
                TEXT);
        registry.add(
                total(
                        "ends_with",
                        args -> args.booleans(row ->
                                occursAt(args, row, args.end(0, row) - (args.end(1, row) - args.start(1, row))))),
                BOOLEAN,
                TEXT,
                TEXT);
        registry.alias("starts_with", "startswith");
        registry.alias("ends_with", "endswith");
    }

    private static void registerParts(FunctionRegistry registry) {
        for (Type type : List.of(TEXT, BYTEA)) {
            registry.addOptional(
                    fallible(
                            "substring",
                            args -> args.bytes((row, out) -> {
                                long first = clamp(args.getLong(1, row)) - 1;
                                long count = args.count() > 2 ? clamp(args.getLong(2, row)) : Long.MAX_VALUE / 2;
                                if (count < 0) {
                                    throw SqlState.SUBSTRING_ERROR.error("negative substring length not allowed");
                                }
                                addPart(args, row, first, first + count, out);
                            })),
                    type,
                    2,
                    type,
                    BIGINT,
                    BIGINT);
        }
        registry.alias("substring", "substr");
        registry.add(
                total(
                        "left",
                        args -> args.bytes((row, out) -> {
                            long count = clamp(args.getLong(1, row));
                            addPart(args, row, 0, count < 0 ? length(args, row) + count : count, out);
                        })),
                TEXT,
                TEXT,
                BIGINT);
        registry.add(
                total(
                        "right",
                        args -> args.bytes((row, out) -> {
                            long count = clamp(args.getLong(1, row));
                            addPart(args, row, count < 0 ? -count : length(args, row) - count, Integer.MAX_VALUE, out);
                        })),
                TEXT,
                TEXT,
                BIGINT);
        addTrim(registry, "btrim", true, true);
        addTrim(registry, "ltrim", true, false);
        addTrim(registry, "rtrim", false, true);
        registry.alias("btrim", "trim");
        registry.add(
                fallible(
                        "split_part",
                        args -> args.objects(row -> {
                            List<String> parts = split(args.getString(0, row), args.getString(1, row));
                            long field = args.getLong(2, row);
                            if (field == 0) {
                                throw SqlState.INVALID_PARAMETER_VALUE.error("field position must not be zero");
                            }
                            long index = field > 0 ? field - 1 : parts.size() + field;
                            return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
                        })),
                TEXT,
                TEXT,
                TEXT,
                BIGINT);
        registry.add(
                total(
                        "string_to_array",
                        args -> args.objects(row -> args.getString(0, row).isEmpty()
                                ? List.of()
                                : split(args.getString(0, row), args.getString(1, row)))),
                Type.arrayOf(TEXT),
                TEXT,
                TEXT);
    }

    private static void registerRewrites(FunctionRegistry registry) {
        registry.add(
                fallible(
                        "replace",
                        args -> args.objects(row -> {
                            List<String> parts = split(args.getString(0, row), args.getString(1, row));
                            checkSize((parts.size() - 1L) * (args.end(2, row) - args.start(2, row)));
                            return String.join(args.getString(2, row), parts);
                        })),
                TEXT,
                TEXT,
                TEXT,
                TEXT);
        registry.add(
                fallible(
                        "repeat",
                        args -> args.objects(row -> {
                            long count = Math.max(0, clamp(args.getLong(1, row)));
                            checkSize(count * (args.end(0, row) - args.start(0, row)));
                            return args.getString(0, row).repeat((int) count);
                        })),
                TEXT,
                TEXT,
                BIGINT);
        registry.add(
                total(
                        "reverse",
                        args -> args.objects(row -> new StringBuilder(args.getString(0, row))
                                .reverse()
                                .toString())),
                TEXT,
                TEXT);
        registry.addOptional(
                fallible("lpad", args -> args.objects(row -> pad(args, row, true))), TEXT, 2, TEXT, BIGINT, TEXT);
        registry.addOptional(
                fallible("rpad", args -> args.objects(row -> pad(args, row, false))), TEXT, 2, TEXT, BIGINT, TEXT);
        registry.add(
                fallible(
                        "chr",
                        args -> args.objects(row -> {
                            long code = args.getLong(0, row);
                            if (code < 1
                                    || code > Character.MAX_CODE_POINT
                                    || Character.getType((int) code) == Character.SURROGATE) {
                                throw SqlState.PROGRAM_LIMIT_EXCEEDED.error("no character has the code " + code);
                            }
                            return Character.toString((int) code);
                        })),
                TEXT,
                BIGINT);
        registry.alias("chr", "char");
        registry.add(
                total(
                        "initcap",
                        args -> args.objects(row -> {
                            int[] text = args.getString(0, row).codePoints().toArray();
                            return string(IntStream.range(0, text.length)
                                    .map(i -> i > 0 && Character.isLetterOrDigit(text[i - 1])
                                            ? Character.toLowerCase(text[i])
                                            : Character.toUpperCase(text[i])));
                        })),
                TEXT,
                TEXT);
        registry.add(
                total(
                        "translate",
                        args -> args.objects(row -> {
                            List<Integer> from =
                                    args.getString(1, row).codePoints().boxed().toList();
                            int[] to = args.getString(2, row).codePoints().toArray();
                            return string(args.getString(0, row)
                                    .codePoints()
                                    .filter(c -> from.indexOf(c) < to.length)
                                    .map(c -> from.contains(c) ? to[from.indexOf(c)] : c));
                        })),
                TEXT,
                TEXT,
                TEXT,
                TEXT);
        registry.addOptional(
                fallible(
                        "overlay",
                        args -> args.objects(row -> {
                            String text = args.getString(0, row);
                            String inserted = args.getString(1, row);
                            long kept = clamp(args.getLong(2, row)) - 1;
                            if (kept < 0) {
                                throw SqlState.SUBSTRING_ERROR.error("negative substring length not allowed");
                            }
                            long replaced = args.count() > 3
                                    ? clamp(args.getLong(3, row))
                                    : inserted.codePoints().count();
                            return string(text.codePoints().limit(kept))
                                    + inserted
                                    + string(text.codePoints().skip(Math.max(0, kept + replaced)));
                        })),
                TEXT,
                3,
                TEXT,
                TEXT,
                BIGINT,
                BIGINT);
    }

    private static void addTrim(FunctionRegistry registry, String name, boolean leading, boolean trailing) {
        registry.addOptional(
                total(
                        name,
                        args -> args.objects(row -> {
                            String text = args.getString(0, row);
                            String unwanted = args.count() > 1 ? args.getString(1, row) : " ";
                            int from = 0;
                            int to = text.length();
                            while (leading && from < to && unwanted.indexOf(text.codePointAt(from)) >= 0) {
                                from = text.offsetByCodePoints(from, 1);
                            }
                            while (trailing && from < to && unwanted.indexOf(text.codePointBefore(to)) >= 0) {
                                to = text.offsetByCodePoints(to, -1);
                            }
                            return text.substring(from, to);
                        })),
                TEXT,
                1,
                TEXT,
                TEXT);
    }

    /** Adds the characters, or bytes, of the first argument that lie in {@code [first, end)}, counted from 0. */
    private static void addPart(Arguments args, int row, long first, long end, BytesVector.Builder out) {
        long skipped = Math.max(0, first);
        int from = advance(args, row, args.start(0, row), skipped);
        out.add(args.data(0), from, advance(args, row, from, Math.max(0, end - skipped)));
    }

    private static int advance(Arguments args, int row, int from, long count) {
        return args.type(0).isText()
                ? Utf8.skip(args.data(0), from, args.end(0, row), count)
                : (int) Math.min(args.end(0, row), from + count);
    }

    private static boolean occursAt(Arguments args, int row, int at) {
        int end = at + args.end(1, row) - args.start(1, row);
        return at >= args.start(0, row)
                && end <= args.end(0, row)
                && Arrays.equals(args.data(0), at, end, args.data(1), args.start(1, row), args.end(1, row));
    }

    private static String pad(Arguments args, int row, boolean before) {
        long width = Math.max(0, args.getLong(1, row));
        checkSize(width);
        String text = string(args.getString(0, row).codePoints().limit(width));
        String fill = args.count() > 2 ? args.getString(2, row) : " ";
        int missing = (int) width - text.codePointCount(0, text.length());
        int each = fill.codePointCount(0, fill.length());
        String padding = each == 0
                ? ""
                : fill.repeat(missing / each) + string(fill.codePoints().limit(missing % each));
        return before ? padding + text : text + padding;
    }

    private static List<String> split(String text, String separator) {
        List<String> parts = new ArrayList<>();
        int from = 0;
        for (int at = text.indexOf(separator); at >= 0 && !separator.isEmpty(); at = text.indexOf(separator, from)) {
            parts.add(text.substring(from, at));
            from = at + separator.length();
        }
        parts.add(text.substring(from));
        return parts;
    }

    private static int length(Arguments args, int row) {
        return Utf8.count(args.data(0), args.start(0, row), args.end(0, row));
    }

    private static String string(IntStream codePoints) {
        return codePoints
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** No text is longer than an int can count, and sums of such counts cannot overflow. */
    private static long clamp(long count) {
        return Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, count));
    }

    static void checkSize(long bytes) {
        if (bytes > MAX_BYTES) {
            throw SqlState.PROGRAM_LIMIT_EXCEEDED.error(
                    "the text would be longer than the limit of " + (MAX_BYTES >> 20) + " MiB");
        }
    }
}
