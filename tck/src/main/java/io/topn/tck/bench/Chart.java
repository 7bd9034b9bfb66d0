package io.topn.tck.bench;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws ratios as bars on a logarithmic scale, in SVG. */
final class Chart {
    private static final int LABEL_WIDTH = 190;
    private static final int DECADE_WIDTH = 110;
    private static final int ROW_HEIGHT = 19;
    private static final int TOP = 46;

    /** A tenth is the least ratio that is drawn, and ten thousand the greatest. */
    private static final int DECADES = 5;

    private Chart() {}

    static String draw(String title, Map<String, Double> ratios) {
        int height = TOP + ROW_HEIGHT * ratios.size() + 8;
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
                x(1e4) + 60, height));
        svg.append(format(
                "<rect width='100%%' height='100%%' fill='white'/><text x='8' y='18' font-weight='bold'>%s</text>",
                title));
        for (int ratio : List.of(1, 10, 100, 1000)) {
            svg.append(format(
                    "<path d='M%d %dV%d' stroke='#ccc'/><text x='%1$d' y='%d' text-anchor='middle'>%d&#215;</text>",
                    x(ratio), TOP - 4, height - 6, TOP - 8, ratio));
        }
        int y = TOP;
        for (Map.Entry<String, Double> bar : ratios.entrySet()) {
            int end = x(bar.getValue());
            svg.append(format(
                    "<text x='8' y='%d'>%s</text><rect x='%d' y='%d' width='%d' height='14' fill='%s'/><text x='%d' y='%1$d'>%.1f</text>",
                    y + 12,
                    bar.getKey(),
                    Math.min(end, x(1)),
                    y,
                    Math.abs(end - x(1)),
                    bar.getValue() < 1 ? "#c55" : "#37a",
                    Math.max(end, x(1)) + 4,
                    bar.getValue()));
            y += ROW_HEIGHT;
        }
        return svg.append("</svg>\n").toString();
    }

    private static int x(double ratio) {
        return LABEL_WIDTH + (int) (DECADE_WIDTH * Math.max(0, Math.min(DECADES, Math.log10(ratio) + 1)));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String line, Object... values) {
        return String.format(Locale.ROOT, line, values) + "\n";
    }
}
