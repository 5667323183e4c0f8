// A text field that saves itself as an edit of the workflow.

import { type ChangeEvent, type KeyboardEvent, useState } from "react";
import { TextArea, TextField } from "../../kit";
import { type Edit, useEditing } from "../editing";
import { useSave } from "../unsaved";

type Props = {
  label: string;
  value: string;
  asEdit: (text: string) => Edit;
  lines?: boolean;
  hideLabel?: boolean;
  placeholder?: string;
};

/** Saved on leaving it, or with Enter. What was typed stays if it is refused; Escape drops it. */
export function SavedText({ value, asEdit, lines, ...words }: Props) {
  const { edit, version } = useEditing();
  const [typed, setTyped] = useState<{ text: string; base?: number }>();
  const { error, save, settle, reset } = useSave(async () => {
    if (!typed) return;
    // A refusal tells of the other window's change, so Enter once more means to replace it.
    setTyped({ text: typed.text });
    if (typed.text !== value) await edit([asEdit(typed.text)], typed.base);
    setTyped((now) => (now?.text === typed.text ? undefined : now));
  });
  const wiring = {
    ...words,
    value: typed?.text ?? value,
    error: typed && error,
    onChange({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
      setTyped({ text: target.value, base: typed ? typed.base : version });
      reset();
    },
    onBlur: settle,
    onKeyDown(event: KeyboardEvent) {
      if (event.key === "Escape") {
        setTyped(undefined);
        reset();
      }
      if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
      if (!lines || event.ctrlKey || event.metaKey) save();
    },
  };
  return lines ? <TextArea rows={2} {...wiring} /> : <TextField {...wiring} />;
}
