package io.topn.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.topn.sql.tree.Expr;
import io.topn.sql.tree.QueryBody;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NestingTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', ignoreLeadingAndTrailingWhitespace = false, textBlock = """
            SELECT ;(;1;)
            SELECT ;NOT ;a;''
            SELECT ;- ;a;''
            SELECT ;'';1;+1
            SELECT ;'';a;::int
            SELECT ;'';a; IS NULL
            SELECT ;[;1;]
            SELECT ;f(;1;)
            SELECT ;CASE WHEN a THEN ;1; END
            SELECT ;(SELECT ;1;)
            SELECT a::int;'';'';[]
            SELECT * FROM ;(SELECT * FROM ;t;) s
            SELECT * FROM ;'';t;, t
            SELECT * FROM ;'';t; JOIN t ON true
            SELECT * FROM ;t JOIN ;t; ON true
            '';'';SELECT 1; EXCEPT SELECT 1
            '';'';SELECT 1; INTERSECT SELECT 1
            '';WITH a AS (;SELECT 1;) SELECT 1
            '';EXPLAIN ;SELECT 1;''
            """)
    void depthIsAcceptedInReasonAndRefusedBeyond(String head, String before, String core, String after) {
        assertThat(Sql.parse(head + before.repeat(40) + core + after.repeat(40)))
                .isNotNull();
        SyntaxException error = catchThrowableOfType(
                SyntaxException.class, () -> Sql.parse(head + before.repeat(10_000) + core + after.repeat(10_000)));
        assertThat(error.kind()).isEqualTo(SyntaxException.Kind.TOO_DEEP);
        assertThat(error).hasMessageContaining("limit of 500");
    }

    @Test
    void chainsOnTopOfEachOtherAddUp() {
        String chain = " + 1".repeat(200);
        assertThat(Sql.parseExpression("(1" + chain + ")" + chain)).isInstanceOf(Expr.Binary.class);
        assertThatThrownBy(() -> Sql.parseExpression("((1" + chain + ")" + chain + ")" + chain))
                .hasMessageContaining("too complex");
    }

    @Test
    void longListsStayFlat() {
        assertThat(((Expr.Or) Sql.parseExpression("a = 1" + " OR a = 1 AND b".repeat(5_000))).terms())
                .hasSize(5_001);
        assertThat(((Expr.InList) Sql.parseExpression("a IN (1" + ", 1".repeat(100_000) + ")")).items())
                .hasSize(100_001);
        assertThat(((QueryBody.Values) Sql.parseQuery("VALUES (1)" + ", (1)".repeat(50_000))
                                .body())
                        .rows())
                .hasSize(50_001);
        assertThat(((QueryBody.SetOperation) Sql.parseQuery("SELECT 1" + " UNION ALL SELECT 1".repeat(2_000))
                                .body())
                        .operands())
                .hasSize(2_001);
    }
}
