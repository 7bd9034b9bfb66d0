package io.topn.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MutatedStatementTest {
    private static final String ODD_CHARACTERS = "'\"`\\$(){}[]/*+-.,;:?e0 \n\0\uD800é";

    @Property(tries = 20_000, seed = "1")
    void yieldsATreeOrAnErrorInsideTheText(@ForAll Random random) {
        String sql = pick(random);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            sql = mutate(sql, random);
        }
        assertThat(Sql.split(sql)).allMatch(sql::contains);
        try {
            assertThat(Sql.parse(sql).text()).isEqualTo(sql);
        } catch (SyntaxException error) {
            assertThat(error.line()).isBetween(1, (int) sql.lines().count() + 1);
            assertThat(error.column()).isBetween(1, sql.length() + 1);
        }
    }

    private static String mutate(String sql, Random random) {
        int from = random.nextInt(sql.length() + 1);
        int wordEnd = sql.indexOf(' ', from) < 0 ? sql.length() : sql.indexOf(' ', from);
        String[] otherWords = pick(random).split(" ", -1);
        return switch (random.nextInt(4)) {
            case 0 -> sql.substring(0, from);
            case 1 -> sql.substring(0, sql.lastIndexOf(' ', from - 1) + 1) + sql.substring(wordEnd);
            case 2 ->
                sql.substring(0, wordEnd) + " " + otherWords[random.nextInt(otherWords.length)]
                        + sql.substring(wordEnd);
            default ->
                sql.substring(0, from)
                        + ODD_CHARACTERS.charAt(random.nextInt(ODD_CHARACTERS.length()))
                        + sql.substring(from);
        };
    }

    private static String pick(Random random) {
        return Corpus.STATEMENTS.get(random.nextInt(Corpus.STATEMENTS.size()));
    }
}
