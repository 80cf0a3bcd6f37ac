import { Box, renderToString, Text } from 'ink';
import type { ReactNode } from 'react';
import type { Line } from '../screen/line.ts';
import { lookOf } from '../screen/theme.ts';

// Ink remembers the size of every text for good. A Text for each span keeps that to the words in use, not their rows.
function Row({ spans, colour }: { readonly spans: Line; readonly colour: boolean }): ReactNode {
  return (
    <Box height={1}>
      {spans.map(({ text, tone }, position) => (
        <Text key={position} wrap="truncate" {...lookOf(tone, colour)}>
          {text}
        </Text>
      ))}
    </Box>
  );
}

/** One string for each line, with its escape codes. */
export function renderRows(lines: readonly Line[], columns: number, colour: boolean): string[] {
  const rows = lines.map((spans, position) => <Row key={position} spans={spans} colour={colour} />);
  return renderToString(<Box flexDirection="column">{rows}</Box>, { columns }).split('\n');
}
