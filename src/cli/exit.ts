export const EXIT = { nothingFound: 0, findings: 1, couldNotTell: 2 } as const;
