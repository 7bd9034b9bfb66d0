package io.topn.flyway;

import java.io.IOException;
import java.util.regex.Pattern;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParserContext;
import org.flywaydb.core.internal.parser.ParsingContext;
import org.flywaydb.core.internal.parser.PeekingReader;
import org.flywaydb.core.internal.parser.Token;
import org.flywaydb.core.internal.parser.TokenType;

/** Splits a migration into statements. It adds the quotes that Flyway does not know: {@code `}, {@code $tag$} and {@code e'}. */
final class ScriptParser extends Parser {
    private static final int LOOKAHEAD = 64;
    private static final Pattern OPENING = Pattern.compile("e'|\\$(?:[\\p{L}_][\\p{L}\\p{N}_]*)?\\$");

    ScriptParser(Configuration configuration, ParsingContext context) {
        super(configuration, context, LOOKAHEAD);
    }

    @Override
    protected char getAlternativeIdentifierQuote() {
        return '`';
    }

    @Override
    protected boolean isAlternativeStringLiteral(String ahead) {
        return OPENING.matcher(ahead).lookingAt();
    }

    @Override
    protected Token handleAlternativeStringLiteral(
            PeekingReader reader, ParserContext context, int position, int line, int column) throws IOException {
        if (reader.peek('e')) {
            reader.swallow(2);
            reader.swallowUntilIncludingWithEscape('\'', true, '\\');
        } else {
            reader.swallow();
            String quote = "$" + reader.readUntilExcluding("$") + "$";
            reader.swallow();
            reader.swallowUntilExcluding(quote);
            reader.swallow(quote.length());
        }
        return new Token(TokenType.STRING, position, line, column, null, null, context.getParensDepth());
    }
}
