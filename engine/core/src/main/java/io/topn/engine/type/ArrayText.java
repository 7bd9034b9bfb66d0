package io.topn.engine.type;

import io.topn.memory.vector.Vector;
import io.topn.memory.vector.VectorBuilder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Arrays as text: {@code {1,NULL,"a b"}}. Square brackets are read too. */
final class ArrayText {
    private ArrayText() {}

    static String format(Type element, Vector elements, ZoneId zone) {
        StringJoiner text = new StringJoiner(",", "{", "}");
        for (int i = 0; i < elements.size(); i++) {
            if (elements.isNull(i)) {
                text.add("NULL");
                continue;
            }
            String item = TextFormat.format(element, elements, i, zone);
            boolean bare = !item.isEmpty()
                    && !item.equalsIgnoreCase("null")
                    && item.chars().noneMatch(c -> c <= ' ' || "{},\"\\".indexOf(c) >= 0);
            text.add(
                    bare || element.id() == Type.Id.ARRAY
                            ? item
                            : "\"" + item.replace("\\", "\\\\").replace("\"", "\\\"") + "\"");
        }
        return text.toString();
    }

    static Vector parse(Type type, String text, ZoneId zone) {
        if (!(text.startsWith("{") && text.endsWith("}")) && !(text.startsWith("[") && text.endsWith("]"))) {
            throw TextParser.invalid(type, text);
        }
        TextParser parser = TextParser.of(type.elementType(), zone);
        boolean nested = type.elementType().id() == Type.Id.ARRAY;
        VectorBuilder out = type.elementType().kind().builder(4);
        String inside = text.substring(1, text.length() - 1);
        for (String written : inside.isBlank() ? List.<String>of() : split(type, inside, nested)) {
            if (written.equalsIgnoreCase("null")) {
                out.addNull();
            } else if (written.isEmpty() || (!nested && written.startsWith("{"))) {
                throw TextParser.invalid(type, text);
            } else {
                parser.append(nested ? written : unquote(written), out);
            }
        }
        return out.build();
    }

    private static List<String> split(Type type, String text, boolean nested) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        boolean quoted = false;
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c == '\\') {
                at++;
            } else if (c == '"') {
                quoted = !quoted;
            } else if (!quoted && c == ',' && depth == 0) {
                items.add(text.substring(start, at - 1).strip());
                start = at;
            } else if (!quoted && nested) {
                depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
            }
        }
        if (quoted || depth != 0 || at > text.length()) {
            throw TextParser.invalid(type, text);
        }
        items.add(text.substring(start).strip());
        return items;
    }

    private static String unquote(String item) {
        StringBuilder text = new StringBuilder();
        int at = 0;
        while (at < item.length()) {
            char c = item.charAt(at++);
            if (c != '"') {
                text.append(c == '\\' && at < item.length() ? item.charAt(at++) : c);
            }
        }
        return text.toString();
    }
}
