const DAY = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

export function When({ date }: { date: string }) {
  const moment = new Date(date);
  if (Number.isNaN(moment.getTime())) return null;
  return (
    <time dateTime={date} title={moment.toLocaleString()}>
      {DAY.format(moment)}
    </time>
  );
}
