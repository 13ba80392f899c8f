export const percent = (share: number, digits = 1) => `${(100 * share).toFixed(digits)}%`;

/** More digits would only make a report longer. */
export const toFourPlaces = (value: number) => Math.round(value * 1e4) / 1e4;
